/** Reads policy files, and works out which options a policy gives each table. */
@NullMarked
package io.laketender.executor.internal.policy;

import org.jspecify.annotations.NullMarked;
