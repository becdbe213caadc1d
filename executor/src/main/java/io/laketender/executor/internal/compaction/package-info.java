@NullMarked
package io.laketender.executor.internal.compaction;

import org.jspecify.annotations.NullMarked;
