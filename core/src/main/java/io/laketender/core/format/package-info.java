/** The port to a table format's data files. */
@NullMarked
package io.laketender.core.format;

import org.jspecify.annotations.NullMarked;
