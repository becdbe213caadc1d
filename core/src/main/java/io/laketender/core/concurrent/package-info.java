/** The one way to run jobs in parallel, which the executor lends to adapters. */
@NullMarked
package io.laketender.core.concurrent;

import org.jspecify.annotations.NullMarked;
