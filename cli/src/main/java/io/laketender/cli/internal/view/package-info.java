/** Each report as text for people and as JSON for programs. */
@NullMarked
package io.laketender.cli.internal.view;

import org.jspecify.annotations.NullMarked;
