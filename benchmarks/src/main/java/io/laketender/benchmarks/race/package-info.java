/** The method, the same for every format: fresh clones, turns, medians and checks. */
@NullMarked
package io.laketender.benchmarks.race;

import org.jspecify.annotations.NullMarked;
