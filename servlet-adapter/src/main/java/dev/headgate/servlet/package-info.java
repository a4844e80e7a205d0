/** Enforces limits in a Servlet container. */
@NullMarked
package dev.headgate.servlet;

import org.jspecify.annotations.NullMarked;
