package dev.headgate.redis;

import dev.headgate.Headgate;
import dev.headgate.annotations.By;
import dev.headgate.annotations.Consistency;
import dev.headgate.config.RedisSettings;
import dev.headgate.health.Health.State;
import dev.headgate.live.Signature;
import dev.headgate.rule.Rule;
import dev.headgate.testbed.Poll;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Whole limiters, patient enough that a busy machine changes no outcome. */
abstract class NodeFixture extends LinkFixture {
    static final Signature OPS = new Signature("ops", "a test");

    Headgate node(UnaryOperator<RedisSettings.Builder> where) {
        return resources.add(Headgate.builder()
                .withoutConfig()
                .metrics(new SimpleMeterRegistry())
                .redis(settings(s -> where.apply(s.slowCall(Duration.ofSeconds(2)))))
                .rule(Rule.named("user").limit(100).per("1m").by(By.USER).build())
                .rule(Rule.named("exact")
                        .limit(1000)
                        .per("1m")
                        .by(By.USER)
                        .consistency(Consistency.EXACT)
                        .build())
                .build());
    }

    Headgate connectedNode(UnaryOperator<RedisSettings.Builder> where) {
        Headgate node = node(where);
        await(node, State.CONNECTED);
        return node;
    }

    static void await(Headgate node, State state) {
        Poll.until("the node is " + state, () -> node.health().state() == state);
    }

    /** The last of the problems in health, or "". */
    static String problem(Headgate node) {
        return node.health().problems().stream().reduce("", (first, second) -> second);
    }

    static long admitted(Headgate node, String key, int requests) {
        return IntStream.range(0, requests)
                .filter(i -> node.tryAcquire("user", key).allowed())
                .count();
    }

    static void publishLimit(Headgate node, int limit) {
        var governance = node.operations().governance();
        governance.publish(OPS, node.operations().version(), "rules: [{name: user, limit: " + limit + "}]", 100, null);
    }
}
