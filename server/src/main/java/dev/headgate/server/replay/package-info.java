/** Runs an access log through the rules, on the log's clock. */
@NullMarked
package dev.headgate.server.replay;

import org.jspecify.annotations.NullMarked;
