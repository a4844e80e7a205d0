package dev.headgate.example;

import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import dev.headgate.jaxrs.RateLimitFeature;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.util.List;

@Path("orders")
@Produces(MediaType.APPLICATION_JSON)
@CustomersOnly
@RateLimit(name = "shop-user", limit = 20, per = "1m", by = By.USER)
public class Orders {
    public record Order(String customer, String product, int cents) {}

    @GET
    public List<Order> list(@Context SecurityContext security) {
        return List.of(order(security, "hose"));
    }

    @POST
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @RateLimit(name = "shop-checkout", limit = 10, per = "1m", by = By.USER)
    public Response place(
            @FormParam("product") @DefaultValue("spade") String product,
            @Context SecurityContext security,
            @Context Configuration configuration) {
        Order order = order(security, product);
        Account account = (Account) security.getUserPrincipal();
        return Payments.charge(RateLimitFeature.headgate(configuration), account.tenant(), order);
    }

    private static Order order(SecurityContext security, String product) {
        return new Order(
                security.getUserPrincipal().getName(),
                product,
                new Products().find(product).cents());
    }
}
