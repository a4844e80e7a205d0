package dev.headgate.example;

import dev.headgate.Headgate;
import dev.headgate.decision.Decision;
import dev.headgate.rule.Rule;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.util.Map;

/** Keeps the shop within its payment provider's limit, which is not about any incoming request. */
final class Payments {
    static final Rule RULE =
            Rule.named("shop-payments").limit(3).per("1s").by("merchant").build();

    private Payments() {}

    static Response charge(Headgate headgate, String merchant, Orders.Order order) {
        try (Decision call = headgate.tryAcquire(RULE.name(), merchant)) {
            if (!call.allowed()) {
                return Response.status(Response.Status.SERVICE_UNAVAILABLE)
                        .header(HttpHeaders.RETRY_AFTER, call.retryAfter().toSeconds() + 1)
                        .entity(Map.of("error", "the payment provider is busy"))
                        .build();
            }
            // A real shop would call the provider here.
            return Response.status(Response.Status.CREATED).entity(order).build();
        }
    }
}
