/** Words, numbers, durations, addresses and paths as people type them. Not part of the API. */
@NullMarked
package dev.headgate.syntax;

import org.jspecify.annotations.NullMarked;
