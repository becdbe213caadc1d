/** What to check, back up, put back and drop of a Lance table. */
@NullMarked
package io.laketender.table.lance.internal.recovery;

import org.jspecify.annotations.NullMarked;
