/** What to maintain, by which rules, and when: the contents of a policy file. */
@NullMarked
package io.laketender.core.policy;

import org.jspecify.annotations.NullMarked;
