package dev.headgate.containers.ee;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** The server finds the resources. */
@ApplicationPath("api")
public class Shop extends Application {}
