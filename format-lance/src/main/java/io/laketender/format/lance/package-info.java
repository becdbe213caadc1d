/**
 * Lance data files, read and written through an object store. It serves the Lance table adapter,
 * and is not part of the stable API.
 */
@NullMarked
package io.laketender.format.lance;

import org.jspecify.annotations.NullMarked;
