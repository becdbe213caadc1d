/** Tables written by real Lance, and real Lance as the judge of what Laketender writes. */
@NullMarked
package io.laketender.testsupport.lance;

import org.jspecify.annotations.NullMarked;
