/** DuckLake's inputs, stand-in peer and judge. */
@NullMarked
package io.laketender.benchmarks.ducklake;

import org.jspecify.annotations.NullMarked;
