/**
 * Options that can be left unset, so that a table's stored config and then the default show
 * through.
 */
@NullMarked
package io.laketender.core.option;

import org.jspecify.annotations.NullMarked;
