/** The real node code and the real Lua, on a virtual clock and a simulated network. One seed replays a run. */
@NullMarked
package dev.headgate.simulation;

import org.jspecify.annotations.NullMarked;
