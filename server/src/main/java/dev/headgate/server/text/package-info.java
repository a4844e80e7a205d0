/** Plain text for a terminal. */
@NullMarked
package dev.headgate.server.text;

import org.jspecify.annotations.NullMarked;
