/**
 * Fragments, tasks, results and versions: the words that plans and reports use for every table
 * format.
 */
@NullMarked
package io.laketender.core.plan;

import org.jspecify.annotations.NullMarked;
