/** The {@link dev.headgate.annotations.RateLimit} annotation and the words that it uses. */
@NullMarked
package dev.headgate.annotations;

import org.jspecify.annotations.NullMarked;
