package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.config.RedisSettings;
import dev.headgate.decision.LimitEvent.ThresholdReached;
import dev.headgate.health.Health.State;
import dev.headgate.internal.share.Marks;
import dev.headgate.internal.share.Marks.ThresholdMark;
import dev.headgate.internal.share.Master;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FleetThresholdsTest extends NodeFixture {
    private final Queue<String> told = new ConcurrentLinkedQueue<>();
    private final RedisServer redis = resources.add(RedisServer.start());

    private RedisSettings settings() {
        return RedisSettings.builder()
                .master(redis.uri())
                .namespace("stored")
                .slowCall(Duration.ofSeconds(2))
                .build();
    }

    private Headgate node() {
        Headgate node = resources.add(Headgate.builder()
                .configText("rules: [{name: plan, limit: 1000, per: 30d, by: [tenant], thresholds: [80%, 100%]}]")
                .metrics(new SimpleMeterRegistry())
                .redis(settings())
                .listener(event -> {
                    if (event instanceof ThresholdReached reached) {
                        told.add(reached.key() + " " + reached.percent());
                    }
                })
                .build());
        await(node, State.CONNECTED);
        return node;
    }

    @Test
    void eachIsToldOnceThoughNoNodeReachesItAloneAndNodesComeAndGo() {
        List<Headgate> nodes = List.of(node(), node(), node());
        nodes.parallelStream().forEach(node -> {
            for (int key = 0; key < 50; key++) {
                node.tryAcquire("plan", "spread-" + key, 10).settle(270);
            }
            node.limit("plan").charge("under", 266);
            node.limit("plan").charge("everywhere", 1000);
        });
        nodes.parallelStream().forEach(Headgate::close);
        assertThat(told)
                .hasSize(52)
                .contains("everywhere 80", "everywhere 100")
                .containsAll(IntStream.range(0, 50)
                        .mapToObj(key -> "spread-" + key + " 80")
                        .toList());
        told.clear();

        try (Headgate next = node()) {
            next.limit("plan").charge("everywhere", 1000);
            next.limit("plan").charge("spread-0", 1);
            next.limit("plan").charge("spread-1", 190);
            next.limit("plan").charge("under", 2);
            Poll.until("the node hears while it runs", () -> told.size() >= 2);
        }
        assertThat(told).containsExactlyInAnyOrder("spread-1 100", "under 80");
    }

    /** Never rewrite format-1-events.redis. Its mark and its pause end in the year 2100. */
    @Test
    void aStoredMarkAndAStoredPauseStillHold() throws Exception {
        Path stored = Path.of(getClass().getResource("format-1-events.redis").toURI());
        StoredFormatTest.load(redis, stored);

        try (Headgate node = node()) {
            node.limit("plan").charge("acme", 1000);
            assertThat(node.tryAcquire("plan", "paused").retryAfter()).isGreaterThan(Duration.ofDays(1));
        }
        assertThat(told).containsExactly("acme 100");
    }

    @Test
    void aMarkWhoseAnswerWasLostIsStillItsTakersAndTheNextPeriodHasItsOwn() {
        try (var master = Master.open(settings())) {
            master.listen(notice -> {}, totals -> {}).join();
            long hour = 3_600_000;
            List<Long> answers = master.marks()
                    .take(List.of(
                            new ThresholdMark("m", "first", -hour, hour),
                            new ThresholdMark("m", "second", -hour + 500, hour + 500),
                            new ThresholdMark("m", "first", -hour, hour),
                            new ThresholdMark("m", "next", 3 * hour, 5 * hour)))
                    .join();

            assertThat(answers).containsExactly(Marks.TAKEN, hour, Marks.TAKEN, Marks.TAKEN);
        }
    }
}
