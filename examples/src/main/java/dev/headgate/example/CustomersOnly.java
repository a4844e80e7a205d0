package dev.headgate.example;

import jakarta.annotation.Priority;
import jakarta.ws.rs.NameBinding;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks the resources that need an account. */
@NameBinding
@Retention(RetentionPolicy.RUNTIME)
public @interface CustomersOnly {
    /** Turns strangers away. */
    @CustomersOnly
    @Priority(Priorities.AUTHORIZATION)
    final class Guard implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            if (request.getSecurityContext().getUserPrincipal() == null) {
                request.abortWith(Response.status(Response.Status.UNAUTHORIZED)
                        .header(HttpHeaders.WWW_AUTHENTICATE, "Basic realm=\"shop\"")
                        .type("text/plain")
                        .entity("Log in first.\n")
                        .build());
            }
        }
    }
}
