package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.decision.Decision;
import dev.headgate.health.Health.State;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the nodes of a fleet on real Redis say is left. */
class QuotaTest {
    private static final String CONFIG = """
            redis: {master: '%s', namespace: quota, slowCall: 20s, reportInterval: 500ms}
            rules: [{name: monthly, limit: 1000, per: 30d, by: [user]%s}]
            """;

    private record Node(Headgate limiter, MeterRegistry meters) {
        double keys() {
            return meters.get("headgate.keys").gauge().value();
        }
    }

    private final Resources resources = new Resources();
    private final RedisServer redis = resources.add(RedisServer.start());

    @AfterEach
    void stop() {
        resources.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", consistency: exact"})
    void everyNodeTellsTheFleetsFigureEvenAfterARestartAndKeepsNoCounterForAsking(String option) {
        List<Node> nodes = fleet(3, option);
        for (int i = 0; i < 90; i++) {
            assertThat(nodes.get(0).limiter().tryAcquire("monthly", "ada", 10).allowed())
                    .isTrue();
        }
        Poll.until(
                "the usage is reported",
                () -> nodes.get(1).limiter().quota("monthly", "ada").remaining() <= 100);

        assertThat(nodes).allSatisfy(QuotaTest::assertSays100);
        assertThat(nodes).extracting(Node::keys).containsExactly(1.0, 0.0, 0.0);

        nodes.forEach(node -> node.limiter().close());
        Node restarted = fleet(1, option).get(0);

        assertSays100(restarted);
        assertThat(restarted.keys()).isZero();
        assertThat(restarted.limiter().tryAcquire("monthly", "ada", 101).allowed())
                .isFalse();
        assertThat(restarted.limiter().tryAcquire("monthly", "ada", 100).allowed())
                .isTrue();
    }

    private static void assertSays100(Node node) {
        assertThat(node.limiter().quota("monthly", "ada").remaining()).isEqualTo(100);
        Decision free = node.limiter().tryAcquire("monthly", "ada", 0);
        assertThat(free.allowed()).isTrue();
        assertThat(free.remaining(0)).isEqualTo(100);
    }

    private List<Node> fleet(int size, String option) {
        List<Node> nodes = Stream.generate(() -> node(option)).limit(size).toList();
        Poll.until(
                "the nodes know of each other",
                () -> nodes.stream()
                        .map(node -> node.limiter().health())
                        .allMatch(health -> health.state() == State.CONNECTED && health.nodes() == size));
        return nodes;
    }

    private Node node(String option) {
        MeterRegistry meters = new SimpleMeterRegistry();
        Headgate.Builder limiter = Headgate.builder().configText(CONFIG.formatted(redis.uri(), option));
        return new Node(resources.add(limiter.metrics(meters).build()), meters);
    }
}
