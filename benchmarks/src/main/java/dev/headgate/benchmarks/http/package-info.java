/** Throughput over HTTP with and without limits, measured with wrk. */
@NullMarked
package dev.headgate.benchmarks.http;

import org.jspecify.annotations.NullMarked;
