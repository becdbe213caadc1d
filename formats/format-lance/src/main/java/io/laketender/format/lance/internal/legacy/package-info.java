/**
 * File version 0.1. It has no encodings and no nulls, except that an empty value of a nullable
 * string reads as one.
 */
@NullMarked
package io.laketender.format.lance.internal.legacy;

import org.jspecify.annotations.NullMarked;
