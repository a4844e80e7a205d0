/** Services under load, on a virtual clock, for tests and measurements of the limiters that protect them. */
@NullMarked
package dev.headgate.simulation.overload;

import org.jspecify.annotations.NullMarked;
