/** The builder that runs lance-core in a child JVM. */
@NullMarked
package io.laketender.index.lance.internal.bundled;

import org.jspecify.annotations.NullMarked;
