/** Keeps the usage of long windows beyond their counters: on disk, in memory, or on its way to the master. */
@NullMarked
package dev.headgate.internal.usage;

import org.jspecify.annotations.NullMarked;
