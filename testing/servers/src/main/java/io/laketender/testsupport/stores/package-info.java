/** S3, GCS and HDFS servers on loopback. */
@NullMarked
package io.laketender.testsupport.stores;

import org.jspecify.annotations.NullMarked;
