/** Publishes the running totals to Micrometer. */
@NullMarked
package dev.headgate.internal.metrics;

import org.jspecify.annotations.NullMarked;
