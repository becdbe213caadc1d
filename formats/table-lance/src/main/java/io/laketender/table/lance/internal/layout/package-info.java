/** The files of a Lance table other than its data files: how they are named, read and committed. */
@NullMarked
package io.laketender.table.lance.internal.layout;

import org.jspecify.annotations.NullMarked;
