/** What each operation did, or in a dry run would do. */
@NullMarked
package io.laketender.core.report;

import org.jspecify.annotations.NullMarked;
