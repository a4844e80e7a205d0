/** Real-time runs of in-process nodes on real Redis: beside the peers, under faults, and at scale. */
@NullMarked
package dev.headgate.benchmarks.fleet;

import org.jspecify.annotations.NullMarked;
