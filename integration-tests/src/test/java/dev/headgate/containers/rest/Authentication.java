package dev.headgate.containers.rest;

import dev.headgate.containers.rig.Rig;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.ext.Provider;
import java.security.Principal;

/** The user is whoever X-Login says, except "stranger". Like many such filters, it has no priority. */
@Provider
public class Authentication implements ContainerRequestFilter {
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
