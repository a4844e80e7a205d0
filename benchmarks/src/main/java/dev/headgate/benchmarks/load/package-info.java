/** Sends seeded traffic to a fleet in real time, and sums up what it admitted. */
@NullMarked
package dev.headgate.benchmarks.load;

import org.jspecify.annotations.NullMarked;
