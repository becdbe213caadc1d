/**
 * Brings new rows under existing indexes. There is one way to do so, whether for a fold, a merge or
 * a retraining: build a segment from the data of some fragments, and swap it for those that covered
 * them.
 */
@NullMarked
package io.laketender.index.lance.internal.fold;

import org.jspecify.annotations.NullMarked;
