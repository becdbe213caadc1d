/** The benchmark command and its report. */
@NullMarked
package io.laketender.benchmarks;

import org.jspecify.annotations.NullMarked;
