/** Tables on Google Cloud Storage. */
@NullMarked
package io.laketender.storage.gcs;

import org.jspecify.annotations.NullMarked;
