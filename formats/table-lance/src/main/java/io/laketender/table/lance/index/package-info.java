/**
 * What {@code laketender-index-lance} is built on: a table's indexes as its manifest describes
 * them, and the port to what maintains them. It is not for applications.
 */
@NullMarked
package io.laketender.table.lance.index;

import org.jspecify.annotations.NullMarked;
