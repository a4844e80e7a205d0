/** What an operator sees: each node's traffic, hot keys and rejections, merged across the fleet. */
@NullMarked
package dev.headgate.fleet;

import org.jspecify.annotations.NullMarked;
