@NullMarked
package io.laketender;

import org.jspecify.annotations.NullMarked;
