/** What a caller sees of any table format: the operations, their errors and their progress. */
@NullMarked
package io.laketender.core;

import org.jspecify.annotations.NullMarked;
