/** Lance's inputs, peers and judge. */
@NullMarked
package io.laketender.benchmarks.lance;

import org.jspecify.annotations.NullMarked;
