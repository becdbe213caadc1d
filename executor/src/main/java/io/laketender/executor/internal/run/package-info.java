/** One class for each call on a target. */
@NullMarked
package io.laketender.executor.internal.run;

import org.jspecify.annotations.NullMarked;
