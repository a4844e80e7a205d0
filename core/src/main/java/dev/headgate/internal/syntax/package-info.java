/** Words, numbers, durations, addresses and paths as people type them. Not part of the API. */
@NullMarked
package dev.headgate.internal.syntax;

import org.jspecify.annotations.NullMarked;
