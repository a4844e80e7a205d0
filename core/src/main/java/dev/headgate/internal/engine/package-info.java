/** Deciding a request against its rules, all or none. */
@NullMarked
package dev.headgate.internal.engine;

import org.jspecify.annotations.NullMarked;
