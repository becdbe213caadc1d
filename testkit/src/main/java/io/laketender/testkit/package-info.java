/** Contract suites for adapter authors, and fake stores for tests. */
@NullMarked
package io.laketender.testkit;

import org.jspecify.annotations.NullMarked;
