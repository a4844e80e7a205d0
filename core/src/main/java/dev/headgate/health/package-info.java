/** How a node stands with its fleet. */
@NullMarked
package dev.headgate.health;

import org.jspecify.annotations.NullMarked;
