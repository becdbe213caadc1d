/**
 * The entry point, {@link io.laketender.Laketender}.
 *
 * <p>Every public type of a library is API that later releases keep, unless its package has {@code
 * internal} in its name. They may add methods, enum constants, cases of sealed types and components
 * at the end of records, so give a switch a default and use no record patterns. A port gains only
 * methods that have a default.
 */
@NullMarked
package io.laketender;

import org.jspecify.annotations.NullMarked;
