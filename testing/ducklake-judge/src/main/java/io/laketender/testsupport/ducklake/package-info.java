/**
 * Lakes written by the DuckLake extension, and judges of what maintenance does to them. Nothing
 * here shares code with the product.
 */
@NullMarked
package io.laketender.testsupport.ducklake;

import org.jspecify.annotations.NullMarked;
