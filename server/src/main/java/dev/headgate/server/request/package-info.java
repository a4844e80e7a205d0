/** Requests that are known only second hand, from a gateway or a log. */
@NullMarked
package dev.headgate.server.request;

import org.jspecify.annotations.NullMarked;
