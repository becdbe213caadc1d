/** The S3 server of the races, and the distance to it. */
@NullMarked
package io.laketender.benchmarks.s3;

import org.jspecify.annotations.NullMarked;
