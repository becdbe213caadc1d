/** The builders that run the user's own LanceDB or pylance. */
@NullMarked
package io.laketender.index.lance.internal.script;

import org.jspecify.annotations.NullMarked;
