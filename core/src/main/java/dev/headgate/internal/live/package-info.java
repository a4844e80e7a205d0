/** Keeping releases and edits of headgate.yaml in force, and in the store. */
@NullMarked
package dev.headgate.internal.live;

import org.jspecify.annotations.NullMarked;
