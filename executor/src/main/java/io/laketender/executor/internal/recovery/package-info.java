/** Checks files, copies them to a backup, and puts them back. */
@NullMarked
package io.laketender.executor.internal.recovery;

import org.jspecify.annotations.NullMarked;
