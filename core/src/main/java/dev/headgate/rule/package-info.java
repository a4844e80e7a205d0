/** The one rule model behind annotations, YAML and the builder, and its validation. */
@NullMarked
package dev.headgate.rule;

import org.jspecify.annotations.NullMarked;
