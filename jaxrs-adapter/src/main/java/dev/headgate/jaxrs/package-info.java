/** Enforces limits in a Jakarta REST runtime, with or without a Servlet container under it. */
@NullMarked
package dev.headgate.jaxrs;

import org.jspecify.annotations.NullMarked;
