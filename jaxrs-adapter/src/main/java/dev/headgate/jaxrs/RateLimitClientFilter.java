package dev.headgate.jaxrs;

import dev.headgate.Limit;
import dev.headgate.internal.ProviderCalls;
import dev.headgate.internal.ProviderCalls.Permit;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.client.ClientRequestFilter;
import jakarta.ws.rs.client.ClientResponseContext;
import jakarta.ws.rs.client.ClientResponseFilter;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds a client's calls to a provider's limit. Each call waits for a permit, and the provider's 429 pauses the key in
 * the whole fleet for its {@code Retry-After}. A call that gets no permit in time is not sent: its response is a 429 with
 * the header {@code Headgate-Rejected-By}.
 */
public final class RateLimitClientFilter implements ClientRequestFilter, ClientResponseFilter, Feature {
    private static final AtomicLong INSTANCES = new AtomicLong();

    private final String property = RateLimitClientFilter.class.getName() + INSTANCES.incrementAndGet();
    private final ProviderCalls calls;
    private final Function<ClientRequestContext, @Nullable String> key;

    /** Counts all calls together. */
    public RateLimitClientFilter(Limit limit, Duration timeout) {
        this(limit, timeout, request -> null);
    }

    /** Counts and pauses each key apart, such as each account with the provider. */
    public RateLimitClientFilter(Limit limit, Duration timeout, Function<ClientRequestContext, @Nullable String> key) {
        this.calls = new ProviderCalls(limit, timeout);
        this.key = key;
    }

    @Override
    public boolean configure(FeatureContext client) {
        JerseyFailures.tell(client, request -> {
            if (request.getProperty(property) instanceof Permit permit) {
                permit.failed();
            }
        });
        return true;
    }

    @Override
    public void filter(ClientRequestContext request) {
        Permit permit = calls.begin(key.apply(request));
        if (permit.granted()) {
            request.setProperty(property, permit);
        } else {
            Response.ResponseBuilder refusal = Response.status(permit.refusalStatus());
            permit.refusalHeaders().forEach(refusal::header);
            request.abortWith(refusal.build());
        }
    }

    @Override
    public void filter(ClientRequestContext request, ClientResponseContext response) {
        if (request.getProperty(property) instanceof Permit permit
                && permit.answered(response.getStatus(), response::getHeaderString)) {
            InputStream body = response.getEntityStream();
            if (body == null) {
                permit.close();
            } else {
                response.setEntityStream(permit.holdUntilEndOf(body));
            }
        }
    }
}
