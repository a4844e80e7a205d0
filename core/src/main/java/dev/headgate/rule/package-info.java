/** Rules, and building them in code. */
@NullMarked
package dev.headgate.rule;

import org.jspecify.annotations.NullMarked;
