/** The fleet as an operator sees it. */
@NullMarked
package dev.headgate.fleet;

import org.jspecify.annotations.NullMarked;
