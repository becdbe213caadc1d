/** The start of the {@code laketender} command. */
@NullMarked
package io.laketender.cli;

import org.jspecify.annotations.NullMarked;
