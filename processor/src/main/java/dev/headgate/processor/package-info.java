/** Reports a bad {@code @RateLimit} while compiling. */
@NullMarked
package dev.headgate.processor;

import org.jspecify.annotations.NullMarked;
