/** What a caller says about data files and fragments, and what it gets back. */
@NullMarked
package io.laketender.format.lance.internal.model;

import org.jspecify.annotations.NullMarked;
