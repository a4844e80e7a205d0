package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged server and a node in this JVM, on one real Redis. */
class SharedLimitIT {
    private static final int LIMIT = 60;
    /** A loaded machine makes nodes far, and each far node may owe a request, or all together 5%. */
    private static final int CEILING = 63;

    @Test
    void aServerAndAnEmbeddedNodeHoldOneLimitThroughAGracefulStop(@TempDir Path directory) throws IOException {
        try (RedisServer redis = RedisServer.start()) {
            String yaml = """
                    trustedProxies: [127.0.0.1]
                    dimensions: {user: "header:X-User"}
                    redis: {master: "%s", namespace: shared, slowCall: 20s, reportInterval: 2s}
                    rules: [{name: api, paths: [/api/*], limit: %d, per: 1h, by: [user]}]
                    """.formatted(redis.uri(), LIMIT);
            try (Jar server = Jar.serve(yaml, directory);
                    Headgate embedded = Headgate.builder().configText(yaml).build()) {
                Poll.until("both are in the fleet", () -> embedded.health().nodes() == 2);
                AtomicInteger there = new AtomicInteger();
                AtomicInteger here = new AtomicInteger();
                Runnable round = () -> {
                    for (int i = 0; i < LIMIT; i++) {
                        there.addAndGet(check(server, "alice") ? 1 : 0);
                        here.addAndGet(embedded.tryAcquire("api", "alice").allowed() ? 1 : 0);
                    }
                };
                Poll.until("the limit is used up", () -> {
                    round.run();
                    return there.get() + here.get() >= LIMIT;
                });
                round.run();
                assertThat(there.get() + here.get()).isBetween(LIMIT, CEILING);
                assertThat(there.get()).isPositive();
                assertThat(here.get()).isPositive();

                // Too few for a top-up, so only the stop, or else a periodic report, tells the master of them.
                for (int i = 0; i < 5; i++) {
                    assertThat(check(server, "bob")).isTrue();
                }
                server.process().terminate();
                assertThat(server.process().output())
                        .contains("Headgate has stopped.")
                        .containsPattern("api +" + (there.get() + 5) + " ");

                Poll.until("the server has left", () -> embedded.health().nodes() == 1);
                AtomicInteger bob = new AtomicInteger();
                Poll.until("the rest of the limit is used up", () -> {
                    for (int i = 0; i < LIMIT; i++) {
                        bob.addAndGet(embedded.tryAcquire("api", "bob").allowed() ? 1 : 0);
                    }
                    return bob.get() >= LIMIT - 5;
                });
                assertThat(bob.get() + 5).isBetween(LIMIT, CEILING);
            }
        }
    }

    private static boolean check(Jar server, String user) {
        return Wire.get(
                                server.port(),
                                "/check",
                                "X-Forwarded-Method: GET",
                                "X-Forwarded-Uri: /api/x",
                                "X-User: " + user)
                        .status()
                == 200;
    }
}
