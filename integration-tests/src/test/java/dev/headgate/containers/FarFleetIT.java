package dev.headgate.containers;

import static dev.headgate.containers.rig.Call.get;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.Rig;
import dev.headgate.health.Health.State;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Three applications that share their limits through a Redis 80 ms away. */
@ArquillianTest
class FarFleetIT {
    private static final String CONFIG = """
            redis: { master: '%s', namespace: far, slowCall: 20s, reportInterval: 1s }
            rules:
              - { name: pages, paths: [/api/page], limit: 100, per: 1m, by: ['query:user'] }
              - { name: hourly, paths: [/api/hourly], limit: 1000, per: 1h, by: ['query:user'] }
            """;
    private static final Resources RESOURCES = new Resources();

    private record Node(String name, Headgate limiter, MeterRegistry meters) {
        Call call(String page, String user) {
            return get("/" + name + "/api/" + page + "?user=" + user);
        }

        long waits(String rule) {
            return (long) meters.get("headgate.waits")
                    .tag("rule", rule)
                    .functionCounter()
                    .count();
        }
    }

    private static DelayProxy path;
    private static Node filter;
    private static Node rest;
    private static Node legacy;

    @BeforeAll
    static void start() {
        RedisServer redis = RESOURCES.add(RedisServer.start());
        path = RESOURCES.add(DelayProxy.start(redis.port(), Duration.ZERO));
        filter = node("far-filter", "maxBlockedThreads: 1");
        rest = node("far-rest", "");
        legacy = node("far-legacy", "headers: legacy");
        path.setRoundTrip(Duration.ofMillis(80));
        RESOURCES.add(Sites.behindFilter(filter.name(), filter.limiter()));
        RESOURCES.add(Sites.onJaxRs(rest.name(), rest.limiter()));
        RESOURCES.add(Sites.behindFilter(legacy.name(), legacy.limiter()));
        Poll.until(
                "the nodes know of each other",
                () -> Stream.of(filter, rest, legacy)
                        .map(node -> node.limiter().health())
                        .allMatch(health -> health.state() == State.CONNECTED && health.nodes() == 3));
    }

    @AfterAll
    static void stop() {
        path.setRoundTrip(Duration.ZERO);
        RESOURCES.close();
    }

    private static Node node(String name, String setting) {
        MeterRegistry meters = new SimpleMeterRegistry();
        Headgate.Builder limiter = Headgate.builder().configText(CONFIG.formatted(path.uri()) + setting);
        return new Node(name, RESOURCES.add(limiter.metrics(meters).build()), meters);
    }

    /** This node may block one thread, so a second wait on a thread would get 503. */
    @Test
    void theFilterServesANewUsersBurstWholeAndHoldsNoThreadForIt() {
        assertBurstIsServed(filter, "ada");
    }

    @Test
    void jaxRsServesANewUsersBurstWhole() {
        assertBurstIsServed(rest, "grace");
    }

    private static void assertBurstIsServed(Node node, String user) {
        assertThat(node.call("page", "before-" + user).status()).isEqualTo(200);
        Timer durations = node.meters().get("headgate.wait.duration").timer();
        long timedBefore = durations.count();
        long waitsBefore = node.waits("pages");
        long otherWaits = node.waits("hourly");

        // The top-up is held back until the burst has outrun it, however slowly the requests come in.
        List<Call.Open> burst;
        path.cut();
        try {
            burst = node.call("page", user).openAll(30);
            Poll.until(
                    "two requests wait",
                    () -> node.waits("pages") >= waitsBefore + 2
                            || burst.stream().allMatch(Call.Open::isAnswered));
        } finally {
            path.restore();
        }

        assertThat(burst.stream().map(Call.Open::answer)).allSatisfy(answer -> {
            assertThat(answer.status()).isEqualTo(200);
            assertThat(answer.body()).isEqualTo("served " + user);
            assertThat(answer.headers("RateLimit-Policy")).containsExactly("\"pages\";q=100;w=60");
            assertThat(answer.headers("RateLimit")).singleElement().asString().matches("\"pages\";r=[7-9]\\d;t=\\d+");
        });
        assertThat(Rig.count("served " + user)).isEqualTo(30);
        assertThat(node.limiter().quota("pages", user).remaining()).isEqualTo(70);
        assertThat(node.waits("pages") - waitsBefore).isBetween(2L, 30L).isEqualTo(durations.count() - timedBefore);
        assertThat(node.waits("hourly")).isEqualTo(otherWaits);
        assertThat(durations.totalTime(NANOSECONDS)).isPositive();
    }

    @Test
    void underALongWindowTheFirstResponseHasNoFigureAndALaterOneHasTheFleets() {
        for (Node node : List.of(filter, rest)) {
            String user = "known-to-" + node.name();
            spend50(legacy, node, user);

            Call.Answer first = node.call("hourly", user).send();
            assertThat(first.status()).isEqualTo(200);
            assertThat(first.headers("RateLimit-Policy")).containsExactly("\"hourly\";q=1000;w=3600");
            assertThat(first.headers("RateLimit")).isEmpty();

            assertThat(firstWith("RateLimit", node, user).header("RateLimit"))
                    .startsWith("\"hourly\";r=" + (950 - Rig.count("served " + user)) + ";");
        }
    }

    @Test
    void legacyHeadersLeaveOutRemainingAndResetUntilTheyAreKnown() {
        spend50(rest, legacy, "edsger");

        Call.Answer first = legacy.call("hourly", "edsger").send();
        assertThat(first.header("X-RateLimit-Limit")).isEqualTo("1000");
        assertThat(first.headers("X-RateLimit-Remaining")).isEmpty();
        assertThat(first.headers("X-RateLimit-Reset")).isEmpty();

        Call.Answer later = firstWith("X-RateLimit-Remaining", legacy, "edsger");
        assertThat(later.header("X-RateLimit-Remaining")).isEqualTo(Long.toString(950 - Rig.count("served edsger")));
        assertThat(Long.parseLong(later.header("X-RateLimit-Reset"))).isPositive();
    }

    /** Too little for a recall, after which a first request would wait for the master, and so know the figure. */
    private static void spend50(Node spender, Node asker, String user) {
        assertThat(spender.limiter().tryAcquire("hourly", user, 50).allowed()).isTrue();
        Poll.until(
                "the master knows of it",
                () -> asker.limiter().quota("hourly", user).remaining() == 950);
    }

    private static Call.Answer firstWith(String header, Node node, String user) {
        Call.Answer[] latest = new Call.Answer[1];
        Poll.until("a response has " + header, () -> {
            latest[0] = node.call("hourly", user).send();
            return !latest[0].headers(header).isEmpty();
        });
        return latest[0];
    }
}
