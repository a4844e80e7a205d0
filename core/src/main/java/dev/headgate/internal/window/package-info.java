/** What one node has admitted: the algorithms, and the bounded tables of keys. */
@NullMarked
package dev.headgate.internal.window;

import org.jspecify.annotations.NullMarked;
