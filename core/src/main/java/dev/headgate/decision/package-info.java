/** The answer to a request, and what a key has left. */
@NullMarked
package dev.headgate.decision;

import org.jspecify.annotations.NullMarked;
