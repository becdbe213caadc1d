/** Pages of file versions 2.1 and 2.2. */
@NullMarked
package io.laketender.format.lance.internal.structural;

import org.jspecify.annotations.NullMarked;
