/** The one rule model behind annotations, YAML and the builder, its layers, and its validation. */
@NullMarked
package dev.headgate.internal.rule;

import org.jspecify.annotations.NullMarked;
