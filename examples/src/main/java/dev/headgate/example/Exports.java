package dev.headgate.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

@Path("exports")
@CustomersOnly
public class Exports {
    private static final int ROWS = 20;
    private static final long ROW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** One export at a time for each user. The permit is held until the last row is out, or the client is gone. */
    @GET
    @Path("orders.csv")
    @Produces("text/csv")
    @RateLimit(name = "shop-export", limit = 1, algorithm = Algorithm.CONCURRENCY, by = By.USER)
    public StreamingOutput orders() {
        return out -> {
            for (int row = 1; row <= ROWS; row++) {
                out.write((row + ",hose,1850\n").getBytes(UTF_8));
                out.flush();
                // Stands for a slow query.
                LockSupport.parkNanos(ROW_NANOS);
            }
        };
    }
}
