/** The container of a data file: buffers, column metadata and a footer. */
@NullMarked
package io.laketender.format.lance.internal.file;

import org.jspecify.annotations.NullMarked;
