/** Pure functions from a snapshot or a history to a plan. */
@NullMarked
package io.laketender.planner.internal;

import org.jspecify.annotations.NullMarked;
