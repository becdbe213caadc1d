/** One class per command, and the flags that they share. */
@NullMarked
package io.laketender.cli.internal.command;

import org.jspecify.annotations.NullMarked;
