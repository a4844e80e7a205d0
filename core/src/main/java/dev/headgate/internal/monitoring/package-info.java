/** Sampling each node's traffic, hot keys and rejections, and merging them across the fleet. */
@NullMarked
package dev.headgate.internal.monitoring;

import org.jspecify.annotations.NullMarked;
