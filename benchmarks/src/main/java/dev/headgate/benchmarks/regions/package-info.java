/** The standard fleet as five example applications, driven over HTTP. */
@NullMarked
package dev.headgate.benchmarks.regions;

import org.jspecify.annotations.NullMarked;
