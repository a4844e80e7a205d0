package dev.headgate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headgate.fleet.Overview;
import dev.headgate.fleet.Overview.RejectedKey;
import dev.headgate.fleet.Overview.Status;
import dev.headgate.health.Health;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import dev.headgate.time.Clock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The dashboard of a fleet whose clocks are hours apart, and which loses its parts one by one. */
@TestMethodOrder(OrderAnnotation.class)
@ResourceLock(Browser.LOCK)
class FleetViewTest {
    private static final String OPS = "hg1:test:{ops}:";
    private static final Resources RESOURCES = new Resources();

    private static RedisServer redis;
    private static DelayProxy toTokyo;
    private static Site ireland;
    private static Site tokyo;
    private static Site virginia;
    private static Browser browser;

    private record Skewed(Clock clock, Duration ahead) implements Clock {
        @Override
        public long nanos() {
            return clock.nanos();
        }

        @Override
        public long epochMillis() {
            return clock.epochMillis() + ahead.toMillis();
        }

        @Override
        public void schedule(long delayNanos, Runnable task) {
            clock.schedule(delayNanos, task);
        }

        @Override
        public void callBack(Runnable task) {
            clock.callBack(task);
        }

        @Override
        public void close() {
            clock.close();
        }
    }

    @BeforeAll
    static void start() {
        redis = RESOURCES.add(RedisServer.start());
        toTokyo = RESOURCES.add(DelayProxy.start(redis.port(), Duration.ZERO));
        ireland = node("ireland", redis.uri(), -1);
        tokyo = node("tokyo", toTokyo.uri(), 3);
        virginia = node("virginia", redis.uri(), -5);
        browser = Browser.shared();
        browser.open(ireland, "#token=" + Site.VIEWER);
        Poll.until(
                "all share limits",
                () -> List.of(ireland, tokyo, virginia).stream()
                        .allMatch(site -> site.headgate.health().state() == Health.State.CONNECTED));
    }

    private static Site node(String region, String master, int hoursAhead) {
        return RESOURCES.add(new Site(
                """
                region: %s
                redis: {master: "%s", namespace: test, slowCall: 2s, reportInterval: 200ms}
                rules: [{name: api, limit: 20, per: 1h, by: [user]}, {name: closed, limit: 0, per: 1h, by: [user]}]
                """.formatted(region, master),
                new Skewed(Clock.system(), Duration.ofHours(hoursAhead)),
                (context, limiter) -> {}));
    }

    @AfterEach
    void thePageHadNoErrors() {
        assertThat(browser.errors()).isEmpty();
    }

    @AfterAll
    static void stop() {
        browser.leave();
        RESOURCES.close();
    }

    @Test
    @Order(1)
    void figuresAndTimesHoldThoughTheClocksDiffer() {
        Instant start = Instant.now();
        for (Site site : List.of(ireland, tokyo, virginia)) {
            Poll.until(
                    "one is admitted",
                    () -> site.headgate.tryAcquire("api", "ada").allowed());
            site.headgate.tryAcquire("closed", "mallory");
        }
        long took = start.until(Instant.now(), MILLIS);
        Poll.until(
                "all have told",
                () -> sum(fleet().requests().allowed()) == 3
                        && fleet().rejections().size() >= 3);
        assertThat(fleet().rejections())
                .map(RejectedKey::at)
                .allSatisfy(at -> assertThat(at).isCloseTo(start, within(took + 5_000, MILLIS)));
        browser.awaitText("3 of 3", "in 3 regions");

        show("rejections", "ireland", "tokyo", "virginia");
        assertThat(Instant.parse((String) browser.script("return document.querySelector('time').dateTime")))
                .isCloseTo(start, within(took + 5_000, MILLIS));
    }

    @Test
    @Order(2)
    void aKeyThatAnotherNodeRejectsIsNotShownInGreen() {
        show("keys?rule=api&key=ada", "3 of 20 used", "There is room for 17 more");
        Poll.until("the page tells of it", () -> {
            virginia.headgate.tryAcquire("api", "ada", 18);
            return browser.text().contains("in virginia under api");
        });
        assertThat(browser.count("#usage .good")).isZero();
        browser.screenshot("fleet-key");
    }

    @Test
    @Order(3)
    void aNodeThatStopsLeavesTheFleetButNotItsTraffic() throws IOException {
        String node = fleet().nodes().get(2).id();
        String pulse = redis.command("HGET", OPS + "pulses", node).strip();
        virginia.close();
        Poll.until("it has left", () -> fleet().nodes().size() == 2);
        postLate(node, "virginia", pulse);
        assertThat(redis.command("HKEYS", OPS + "remains")).doesNotContain("region:virginia");
        assertThat(fleet().nodes()).map(Status::region).containsExactly("ireland", "tokyo");
        assertThat(sum(fleet().requests().allowed())).isEqualTo(3);
    }

    @Test
    @Order(4)
    void aDeadRegionStaysOnThePageWithItsPastTraffic() {
        String node = fleet().nodes().get(1).id();
        toTokyo.cut();
        redis.command("ZINCRBY", OPS + "heard", "-70000", node);
        show("traffic", "1 of 2", "in 1 of 2 regions", "1 node in tokyo stopped reporting");
        awaitAPulse();
        assertThat(sum(fleet().requests().allowed())).isEqualTo(3);
        browser.screenshot("dead-region");

        // Three hours later its pulse is gone, as it is after a minute where older nodes run.
        redis.command("ZINCRBY", OPS + "heard", "-10800000", node);
        String word = redis.command("HGET", OPS + "remains", "region:tokyo").strip();
        redis.command("HSET", OPS + "remains", "region:tokyo", word.replaceFirst("\\d+", hoursAgo(3)));
        Poll.until(
                "the pulse is dropped",
                () -> redis.command("HEXISTS", OPS + "pulses", node).strip().equals("0"));
        show("fleet", "Silent", "last heard 3 h ago");
        browser.screenshot("fleet");
        show("keys", "1 node in tokyo stopped reporting");
    }

    @Test
    @Order(5)
    void storedPulsesOfOlderNodesAndOfRegionsAreRead() throws IOException {
        redis.command("HSET", OPS + "remains", "region:sydney", hoursAgo(50) + " " + stored("pulse-of-a-region.json"));
        redis.command("HSET", OPS + "pulses", "old-1f3a9c02", stored("pulse-without-totals.json"));
        long before = sum(fleet().requests().allowed());
        redis.command("ZADD", OPS + "heard", hoursAgo(0), "old-1f3a9c02");
        Overview fleet = fleet();
        assertThat(fleet.nodes()).map(Status::region).containsExactly("ireland", "sao-paulo", "sydney", "tokyo");
        assertThat(sum(fleet.requests().allowed())).isEqualTo(before + 40);
        assertThat(fleet.rejections())
                .anyMatch(one -> one.key().equals("olga"))
                .allMatch(one -> one.at().isBefore(Instant.now().plusSeconds(2)));
        show("traffic", "legacy-by-ip");

        redis.command(
                "HSET", OPS + "remains", "region:sydney", hoursAgo(8 * 24) + " " + stored("pulse-of-a-region.json"));
        assertThat(fleet().nodes()).map(Status::region).doesNotContain("sydney");

        redis.command("HDEL", OPS + "remains", "region:tokyo");
        assertThat(fleet().nodes()).as("retired by hand").map(Status::region).doesNotContain("tokyo");
    }

    @Test
    @Order(6)
    void inAnOutageOneNodeIsNotPassedOffAsTheFleet() {
        redis.kill();
        show("keys?rule=api&key=ada", "Only this node is shown. Redis", "on this node alone", "Trying again");
        assertThat(browser.text())
                .doesNotContain("across the fleet")
                .doesNotContainPattern("Exception|java\\.|(?i)redisson|netty|increase");
        browser.screenshot("outage");
        show("traffic", "Healthy nodes\nUnknown");
        assertThat(Site.send(ireland.api(Site.VIEWER, "hot-keys")).statusCode()).isEqualTo(503);
    }

    /** As a pulse does that was on its way over another connection. */
    private static void postLate(String node, String region, String pulse) throws IOException {
        List<String> command = new ArrayList<>(List.of("EVAL", stored("/dev/headgate/redis/pulses.lua"), "7"));
        Stream.of("stamp", "releases", "audit", "pulses", "heard", "blocks", "remains")
                .forEach(name -> command.add(OPS + name));
        command.addAll(List.of("post", node, region, pulse, pulse));
        assertThat(redis.command(command.toArray(String[]::new))).startsWith("0");
    }

    /** Each one drops the pulses that are too old. */
    private static void awaitAPulse() {
        String node = fleet().nodes().get(0).id();
        String last = redis.command("ZSCORE", OPS + "heard", node);
        Poll.until(
                "a pulse is posted",
                () -> !redis.command("ZSCORE", OPS + "heard", node).equals(last));
    }

    private static void show(String view, String... texts) {
        browser.open(ireland, "#" + view);
        browser.awaitText(texts);
    }

    private static Overview fleet() {
        return ireland.headgate.operations().overview();
    }

    private static String hoursAgo(int hours) {
        return String.valueOf(Instant.now().minus(Duration.ofHours(hours)).toEpochMilli());
    }

    private static String stored(String name) throws IOException {
        try (var file = FleetViewTest.class.getResourceAsStream(name)) {
            return new String(file.readAllBytes(), UTF_8).strip();
        }
    }

    private static long sum(List<Long> counts) {
        return counts.stream().mapToLong(Long::longValue).sum();
    }
}
