/** Tables on Amazon S3 and on servers that speak its protocol. */
@NullMarked
package io.laketender.storage.s3;

import org.jspecify.annotations.NullMarked;
