/** Rewrites on the executors of a Spark cluster, while the driver plans and commits. */
@NullMarked
package io.laketender.spark;

import org.jspecify.annotations.NullMarked;
