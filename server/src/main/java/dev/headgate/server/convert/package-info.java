/** Turns the configuration of envoyproxy/ratelimit into rules. */
@NullMarked
package dev.headgate.server.convert;

import org.jspecify.annotations.NullMarked;
