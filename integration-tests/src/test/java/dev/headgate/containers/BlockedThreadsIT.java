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
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.List;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Jersey cannot suspend a request in a filter, so each that queues holds one of the container's 200 threads. */
@ArquillianTest
class BlockedThreadsIT {
    private static final String RULES =
            "rules: [{ name: queued, paths: [/api/queued], limit: 100, per: 1m, by: ['query:user'], queue: 5m }]";
    private static final int IN_ALL = 128;
    private static final int PER_KEY = 96;

    private final Resources resources = new Resources();

    @AfterEach
    void stop() {
        resources.close();
    }

    @Test
    void oneUsersFloodLeavesThreadsForOtherEndpointsAndPlacesForOtherUsers() {
        assumeFalse(War.RESTEASY, "RESTEasy queues without a thread");
        FakeClock clock = new FakeClock();
        Headgate limiter =
                resources.add(Headgate.builder().configText(RULES).clock(clock).build());
        resources.add(Sites.onJaxRs("threads", limiter));
        limiter.tryAcquire("queued", "greedy", 100);
        limiter.tryAcquire("queued", "modest", 100);

        List<Call.Open> greedy = get("/threads/api/queued?user=greedy").openAll(250);
        Poll.until("the surplus is answered", () -> unanswered(greedy) <= PER_KEY);
        assertThat(get("/threads/api/health").status()).isEqualTo(200);
        assertThat(unanswered(greedy)).isEqualTo(PER_KEY);

        List<Call.Open> modest = get("/threads/api/queued?user=modest").openAll(40);
        Poll.until("the greedy user has made room", () -> unanswered(greedy) <= IN_ALL - 40);
        assertThat(get("/threads/api/health").status()).isEqualTo(200);
        assertThat(unanswered(modest)).isEqualTo(40);

        clock.advance(Duration.ofSeconds(61));
        assertThat(modest.stream().map(open -> open.answer().status())).containsOnly(200);
        assertThat(greedy.stream().map(Call.Open::answer).filter(answer -> answer.status() != 200))
                .hasSize(250 - (IN_ALL - 40))
                .allSatisfy(answer -> {
                    assertThat(answer.status()).isEqualTo(503);
                    assertThat(Long.parseLong(answer.header("Retry-After"))).isPositive();
                });
        assertThat(Rig.count("served greedy")).isEqualTo(IN_ALL - 40);
    }

    private static long unanswered(List<Call.Open> calls) {
        return calls.stream().filter(call -> !call.isAnswered()).count();
    }
}
