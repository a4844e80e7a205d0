package dev.headgate.example;

import dev.headgate.Headgate;
import dev.headgate.decision.Quota;
import dev.headgate.jaxrs.RateLimitFeature;
import dev.headgate.rule.ConfigException;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;

/** Tells a customer how much of the month's plan their company has left. Asking spends none of it. */
@Path("usage")
@CustomersOnly
public class Usage {
    public record Month(String tenant, String plan, long limit, long remaining, long resetSeconds) {}

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    public Month month(@Context SecurityContext security, @Context Configuration configuration) {
        Account account = (Account) security.getUserPrincipal();
        Headgate headgate = RateLimitFeature.headgate(configuration);
        try {
            Quota quota = headgate.limit("month").forPlan(account.plan()).quota(account.tenant());
            return new Month(
                    account.tenant(),
                    account.plan(),
                    quota.limit(),
                    quota.remaining(),
                    quota.resetAfter().toSeconds());
        } catch (ConfigException noSuchRule) {
            throw new NotFoundException(noSuchRule);
        }
    }
}
