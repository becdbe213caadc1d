@NullMarked
package io.laketender.executor.internal.storage;

import org.jspecify.annotations.NullMarked;
