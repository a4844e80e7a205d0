package dev.headgate.containers;

import static dev.headgate.containers.rig.Call.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.headgate.Headgate;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.Rig;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Resources;
import dev.headgate.time.Clock;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The database knows "regular" at once, and hangs on any other customer until the test lets it answer. */
@ArquillianTest
class SlowLookupIT {
    private static final String RULES = """
            maxBlockedThreads: 4
            rules: [{ name: plan, paths: [/api/page], limit: 1, per: 1h, by: ['query:user'], limitFrom: contract }]
            """;

    private final Resources resources = new Resources();
    private final CompletableFuture<Void> answer = new CompletableFuture<>();
    private final AtomicInteger reads = new AtomicInteger();
    private final AtomicInteger arrivals = new AtomicInteger();
    private final FakeClock time = new FakeClock();
    private final Headgate limiter = resources.add(Headgate.builder()
            .configText(RULES)
            .limitFrom("contract", user -> {
                if (!user.equals("regular")) {
                    reads.incrementAndGet();
                    answer.join();
                }
                return 10;
            })
            .clock(new ThreadedClock())
            .build());

    @AfterEach
    void stop() {
        answer.complete(null);
        resources.close();
    }

    @Test
    void behindTheFilterFirstRequestsHoldNoThreadAndGetTheCustomersOwnLimit() {
        resources.add(Sites.behindFilter("lookup", limiter));
        assertRegularIsServed("lookup");

        List<Call.Open> first = open("lookup", "newcomer", 12);
        assertRegularIsServed("lookup");
        assertThat(first).noneMatch(Call.Open::isAnswered);
        answer.complete(null);

        assertThat(first.stream().map(Call.Open::answer))
                .allMatch(reply -> reply.header("RateLimit-Policy").contains("q=10"))
                .filteredOn(reply -> reply.status() == 429)
                .hasSize(2);
        assertThat(Rig.count("served newcomer")).isEqualTo(10);
        assertThat(reads).hasValue(1);
    }

    @Test
    void aRequestThatOutwaitsTheDatabaseGets503AndIsNotCharged() {
        resources.add(Sites.behindFilter("lookup-late", limiter));
        Call.Open first = open("lookup-late", "latecomer", 1).get(0);

        time.advance(Duration.ofSeconds(2));

        Call.Answer late = first.answer();
        assertThat(late.status()).isEqualTo(503);
        assertThat(late.header("Retry-After")).isEqualTo("1");
        answer.complete(null);
        assertThat(limiter.quota("plan", "latecomer").remaining()).isEqualTo(10);
    }

    @Test
    void whereAWaitHoldsAThreadNewKeysTakeOnlyAFewOfThem() {
        assumeFalse(War.RESTEASY, "RESTEasy waits without a thread");
        resources.add(Sites.onJaxRs("lookup-rest", limiter));
        assertRegularIsServed("lookup-rest");

        List<Call.Open> first = open("lookup-rest", "visitor", 12);
        Poll.until(
                "the surplus is answered",
                () -> first.stream().filter(Call.Open::isAnswered).count() == 9);
        assertRegularIsServed("lookup-rest");
        answer.complete(null);

        assertThat(first.stream().map(open -> open.answer().status()))
                .containsOnly(200, 503)
                .filteredOn(status -> status == 200)
                .hasSize(3);
    }

    private List<Call.Open> open(String site, String user, int count) {
        int before = arrivals.get();
        List<Call.Open> calls = get("/" + site + "/api/page?user=" + user).openAll(count);
        Poll.until("all of them wait", () -> arrivals.get() >= before + count);
        return calls;
    }

    private static void assertRegularIsServed(String site) {
        assertThat(get("/" + site + "/api/page?user=regular").status()).isEqualTo(200);
    }

    /** Stands still, so that a busy machine ends no wait, but runs the function on threads of its own. */
    private final class ThreadedClock implements Clock {
        @Override
        public long nanos() {
            return time.nanos();
        }

        @Override
        public long epochMillis() {
            return time.epochMillis();
        }

        @Override
        public void schedule(long delayNanos, Runnable task) {
            time.schedule(delayNanos, task);
            // Each request that waits for an answer sets a timer for its deadline.
            arrivals.addAndGet(delayNanos == Duration.ofSeconds(2).toNanos() ? 1 : 0);
        }

        @Override
        public void callBack(Runnable task) {
            new Thread(task).start();
        }
    }
}
