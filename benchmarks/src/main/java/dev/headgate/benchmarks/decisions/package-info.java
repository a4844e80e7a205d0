/** The cost of a decision in time and memory, beside other in-process limiters. */
@NullMarked
package dev.headgate.benchmarks.decisions;

import org.jspecify.annotations.NullMarked;
