/** Adaptive rules beside their peers, before a service that is offered more than it can take. */
@NullMarked
package dev.headgate.benchmarks.overload;

import org.jspecify.annotations.NullMarked;
