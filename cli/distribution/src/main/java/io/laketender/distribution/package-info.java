/** Prepares the libraries of one platform's archive. It runs in the build, and is not shipped. */
@NullMarked
package io.laketender.distribution;

import org.jspecify.annotations.NullMarked;
