/** Tells listeners what runs do. */
@NullMarked
package io.laketender.executor.internal.event;

import org.jspecify.annotations.NullMarked;
