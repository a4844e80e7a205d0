/** The standard fleet as five example applications, driven over HTTP: as it stands, and through an upgrade. */
@NullMarked
package dev.headgate.benchmarks.regions;

import org.jspecify.annotations.NullMarked;
