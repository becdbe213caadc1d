@NullMarked
package io.laketender.planner;

import org.jspecify.annotations.NullMarked;
