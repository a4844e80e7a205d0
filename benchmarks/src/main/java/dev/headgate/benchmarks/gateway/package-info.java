/** Measures headgate-server.jar from outside, as a process. */
@NullMarked
package dev.headgate.benchmarks.gateway;

import org.jspecify.annotations.NullMarked;
