/** The node's side of sharing a limit. It does no I/O: time comes from a clock, messages go to a master. */
@NullMarked
package dev.headgate.internal.share;

import org.jspecify.annotations.NullMarked;
