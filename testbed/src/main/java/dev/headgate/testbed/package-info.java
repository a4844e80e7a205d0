/** Real Redis processes and delayed links on loopback, for tests and benchmarks. */
@NullMarked
package dev.headgate.testbed;

import org.jspecify.annotations.NullMarked;
