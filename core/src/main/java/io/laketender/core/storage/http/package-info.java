/** What the stores that speak HTTP have in common: their options, and deadlines for requests. */
@NullMarked
package io.laketender.core.storage.http;

import org.jspecify.annotations.NullMarked;
