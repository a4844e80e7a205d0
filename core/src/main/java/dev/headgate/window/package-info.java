/** What one node has admitted: the algorithms, and the bounded tables of keys. */
@NullMarked
package dev.headgate.window;

import org.jspecify.annotations.NullMarked;
