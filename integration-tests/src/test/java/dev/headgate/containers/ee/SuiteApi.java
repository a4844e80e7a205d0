package dev.headgate.containers.ee;

import dev.headgate.containers.rest.Api;
import jakarta.ws.rs.ApplicationPath;

/** The suite's application, for a server that brings its own JAX-RS servlet. */
@ApplicationPath("api")
public class SuiteApi extends Api {}
