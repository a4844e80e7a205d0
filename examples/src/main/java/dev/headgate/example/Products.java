package dev.headgate.example;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import dev.headgate.http.Reply;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;

@Path("products")
@Produces(MediaType.APPLICATION_JSON)
public class Products {
    public record Product(String id, int cents) {}

    static final Reply BESTSELLERS = Reply.of(200, MediaType.APPLICATION_JSON, "[{\"id\":\"spade\",\"cents\":2400}]");

    private static final List<Product> ALL =
            List.of(new Product("spade", 2400), new Product("hose", 1850), new Product("watering-can", 990));

    @GET
    public List<Product> list() {
        return ALL;
    }

    @GET
    @Path("{id}")
    public Product find(@PathParam("id") String id) {
        return ALL.stream()
                .filter(product -> product.id().equals(id))
                .findFirst()
                .orElseThrow(NotFoundException::new);
    }

    /** Searching is dear, so whoever does it too fast gets the bestsellers instead of an error. */
    @GET
    @Path("search")
    @RateLimit(
            name = "shop-search",
            limit = 1,
            per = "1s",
            burst = 5,
            algorithm = Algorithm.TOKEN_BUCKET,
            by = By.IP,
            fallback = "bestsellers")
    public List<Product> search(@QueryParam("q") @DefaultValue("") String words) {
        return ALL.stream().filter(product -> product.id().contains(words)).toList();
    }
}
