/** Publishes the running totals to Micrometer. */
@NullMarked
package dev.headgate.metrics;

import org.jspecify.annotations.NullMarked;
