/** The limiter as applications use it: start at {@link dev.headgate.Headgate}. */
@NullMarked
package dev.headgate;

import org.jspecify.annotations.NullMarked;
