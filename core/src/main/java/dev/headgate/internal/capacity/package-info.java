/** Finds how much work a service can take. Pure arithmetic: time is an argument, in seconds. */
@NullMarked
package dev.headgate.internal.capacity;

import org.jspecify.annotations.NullMarked;
