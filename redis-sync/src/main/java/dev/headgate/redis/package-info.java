/** The master's side of sharing: Lua scripts, and the link that carries them to Redis. */
@NullMarked
package dev.headgate.redis;

import org.jspecify.annotations.NullMarked;
