/** Tables on HDFS. */
@NullMarked
package io.laketender.storage.hdfs;

import org.jspecify.annotations.NullMarked;
