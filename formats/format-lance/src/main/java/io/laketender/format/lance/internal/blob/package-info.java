/** Values that lie outside their column's pages, which hold only references to them. */
@NullMarked
package io.laketender.format.lance.internal.blob;

import org.jspecify.annotations.NullMarked;
