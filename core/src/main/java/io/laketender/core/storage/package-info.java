/** The port to wherever files are kept. */
@NullMarked
package io.laketender.core.storage;

import org.jspecify.annotations.NullMarked;
