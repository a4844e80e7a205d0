/** The command line of headgate-server.jar. */
@NullMarked
package dev.headgate.server;

import org.jspecify.annotations.NullMarked;
