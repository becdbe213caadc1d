@NullMarked
package io.laketender.executor.internal.planfile;

import org.jspecify.annotations.NullMarked;
