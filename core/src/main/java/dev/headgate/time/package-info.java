/** The limiter's source of time and timers, and a fake one for tests. */
@NullMarked
package dev.headgate.time;

import org.jspecify.annotations.NullMarked;
