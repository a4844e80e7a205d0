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
    private static final int PAGES = 20;
    /** More than Jersey buffers, so that the download starts with the first page. */
    private static final int PAGE_ROWS = 1000;

    private static final long PAGE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** One export at a time for each user. The permit is held until the last row is out, or the client is gone. */
    @GET
    @Path("orders.csv")
    @Produces("text/csv")
    @RateLimit(name = "shop-export", limit = 1, algorithm = Algorithm.CONCURRENCY, by = By.USER)
    public StreamingOutput orders() {
        return out -> {
            for (int row = 1; row <= PAGES * PAGE_ROWS; row++) {
                out.write((row + ",hose,1850\n").getBytes(UTF_8));
                if (row % PAGE_ROWS == 0) {
                    out.flush();
                    // Stands for a slow query.
                    LockSupport.parkNanos(PAGE_NANOS);
                }
            }
        };
    }
}
