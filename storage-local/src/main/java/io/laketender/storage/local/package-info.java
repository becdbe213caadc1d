/** Tables on local disk. */
@NullMarked
package io.laketender.storage.local;

import org.jspecify.annotations.NullMarked;
