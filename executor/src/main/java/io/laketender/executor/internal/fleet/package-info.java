/**
 * Maintains the many tables of a policy, once or in a watcher's polls, those that gain most first.
 */
@NullMarked
package io.laketender.executor.internal.fleet;

import org.jspecify.annotations.NullMarked;
