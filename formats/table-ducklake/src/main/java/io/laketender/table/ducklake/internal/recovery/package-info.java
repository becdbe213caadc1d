/** What to back up, put back and drop of a lake. */
@NullMarked
package io.laketender.table.ducklake.internal.recovery;

import org.jspecify.annotations.NullMarked;
