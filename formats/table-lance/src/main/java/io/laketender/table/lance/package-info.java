/** The adapter for Lance datasets, and the options that only they take. */
@NullMarked
package io.laketender.table.lance;

import org.jspecify.annotations.NullMarked;
