/** The terminal: text, tables, progress and signals. */
@NullMarked
package io.laketender.cli.internal.console;

import org.jspecify.annotations.NullMarked;
