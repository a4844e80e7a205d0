package dev.headgate.containers.rest;

import dev.headgate.containers.rig.Rig;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.util.Set;

/** A JAX-RS application that does not register the limiter. */
public class Api extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(
                Control.class,
                Items.class,
                Jobs.class,
                Waits.class,
                Family.Implementation.class,
                Family.Cats.class,
                Family.Dogs.class,
                Family.Parent.class,
                Authentication.class,
                Cors.class);
    }

    @Override
    @SuppressWarnings("deprecation") // the only portable way to register a proxy
    public Set<Object> getSingletons() {
        return Set.of(new Family.Wrapped$$Proxy());
    }

    /** The user is whoever X-Login says, except "stranger". Like many such filters, it has no priority. */
    public static final class Authentication implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            Rig.note("authenticated-" + request.getHeaderString("X-Forwarded-For"));
            String user = request.getHeaderString("X-Login");
            if ("stranger".equals(user)) {
                request.abortWith(Response.status(401).entity("who?").build());
            } else if (user != null) {
                request.setSecurityContext(new Login(user));
            }
        }
    }

    public static final class Cors implements ContainerResponseFilter {
        @Override
        public void filter(ContainerRequestContext request, ContainerResponseContext response) {
            response.getHeaders().putSingle("Access-Control-Allow-Origin", "https://shop.example");
        }
    }

    private record Login(String user) implements SecurityContext {
        @Override
        public Principal getUserPrincipal() {
            return () -> user;
        }

        @Override
        public boolean isUserInRole(String role) {
            return false;
        }

        @Override
        public boolean isSecure() {
            return false;
        }

        @Override
        public String getAuthenticationScheme() {
            return BASIC_AUTH;
        }
    }
}
