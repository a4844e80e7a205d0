/** Deciding a request against its rules, all or none. */
@NullMarked
package dev.headgate.decision;

import org.jspecify.annotations.NullMarked;
