/** The language of planning, shared by every table format. */
@NullMarked
package io.laketender.core.plan;

import org.jspecify.annotations.NullMarked;
