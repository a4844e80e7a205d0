/** The limiter as a service: forward auth, the JSON API and Envoy's gRPC protocol. */
@NullMarked
package dev.headgate.server.service;

import org.jspecify.annotations.NullMarked;
