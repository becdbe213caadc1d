/** What runs tell their listeners as they work. */
@NullMarked
package io.laketender.core.event;

import org.jspecify.annotations.NullMarked;
