package dev.headgate.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.annotation.Priority;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Basic authentication. It knows nothing of Headgate, which reads the user and the headers that it sets. */
@PreMatching
@Priority(Priorities.AUTHENTICATION)
public final class Authentication implements ContainerRequestFilter {
    private static final String SCHEME = "Basic ";

    @Override
    public void filter(ContainerRequestContext request) {
        // Or a stranger could name a tenant, and spend its quota.
        request.getHeaders().remove("X-Tenant");
        request.getHeaders().remove("X-Plan");
        account(request.getHeaderString(HttpHeaders.AUTHORIZATION)).ifPresent(account -> {
            request.setSecurityContext(new Customer(account));
            request.getHeaders().putSingle("X-Tenant", account.tenant());
            request.getHeaders().putSingle("X-Plan", account.plan());
        });
    }

    private static Optional<Account> account(@Nullable String authorization) {
        if (authorization == null || !authorization.startsWith(SCHEME)) {
            return Optional.empty();
        }
        try {
            byte[] decoded = Base64.getDecoder().decode(authorization.substring(SCHEME.length()));
            String[] credentials = new String(decoded, UTF_8).split(":", 2);
            return credentials.length == 2 ? Account.find(credentials[0], credentials[1]) : Optional.empty();
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }

    private record Customer(Account account) implements SecurityContext {
        @Override
        public Principal getUserPrincipal() {
            return account;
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
