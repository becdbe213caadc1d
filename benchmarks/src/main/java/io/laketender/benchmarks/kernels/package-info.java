/** JMH benchmarks of the loops that most time is spent in. */
@NullMarked
package io.laketender.benchmarks.kernels;

import org.jspecify.annotations.NullMarked;
