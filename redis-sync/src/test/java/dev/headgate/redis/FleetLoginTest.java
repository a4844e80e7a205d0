package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.decision.Decision;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A login rule on three nodes, whose clients come to each in turn. */
class FleetLoginTest {
    private final Resources resources = new Resources();
    private final RedisServer redis = resources.add(RedisServer.start());
    private final List<Headgate> nodes = Stream.generate(this::node).limit(3).toList();

    @AfterEach
    void stop() {
        resources.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"login", "bucket"})
    void aSixthCorrectLoginWaitsForFiveOnOtherNodes(String rule) {
        List<Decision> running = IntStream.range(0, 5)
                .mapToObj(i -> nodes.get(i % 2).tryAcquire(rule, "ada"))
                .toList();
        var sixth = nodes.get(2).limits(rule).tryAcquireAsync("ada").toCompletableFuture();
        Poll.until(
                "it has found the window full",
                () -> nodes.get(2).quota(rule, "ada").remaining() == 0);
        assertThat(sixth).isNotDone();

        running.forEach(login -> login.complete(true));

        assertThat(sixth.join().allowed()).isTrue();
    }

    @Test
    void aSuccessOnOneNodeWipesTheFailuresOnOthers() {
        IntStream.range(0, 4)
                .forEach(i -> nodes.get(i % 2).tryAcquire("login", "ada").complete(false));
        Poll.until(
                "the failures are known",
                () -> nodes.get(2).quota("login", "ada").remaining() == 1);

        nodes.get(2).tryAcquire("login", "ada").complete(true);

        Poll.until("they are gone", () -> nodes.get(0).quota("login", "ada").remaining() == 5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"login", "bucket"})
    void failuresOnOtherNodesEarnTheBan(String rule) {
        IntStream.range(0, 5)
                .forEach(i -> nodes.get(i % 2).tryAcquire(rule, "ada").complete(false));

        assertThat(nodes.get(2).tryAcquire(rule, "ada").retryAfter()).isGreaterThan(Duration.ofMinutes(59));
    }

    @Test
    void aNodeThatJoinsLaterKnowsOfTheEarlierBan() {
        assertThat(breach(nodes.get(0))).isLessThan(Duration.ofSeconds(3));
        Headgate later = node();
        Poll.until("the first ban is over", () -> later.quota("repeat", "eve").remaining() == 1);

        Poll.until("the next one is longer", () -> breach(later).toMinutes() > 50);
    }

    private static Duration breach(Headgate node) {
        return Stream.generate(() -> node.tryAcquire("repeat", "eve"))
                .filter(call -> !call.allowed())
                .findFirst()
                .orElseThrow()
                .retryAfter();
    }

    private Headgate node() {
        return resources.add(Headgate.builder()
                .configText("""
                        redis: {master: '%s', namespace: test, slowCall: 1s}
                        rules:
                          - {name: login, limit: 5, per: 15m, by: [user], count: failures, resetOnSuccess: true, ban: 1h}
                          - {name: bucket, limit: 5, per: 15m, by: [user], count: failures, ban: 1h, algorithm: token-bucket}
                          - {name: repeat, limit: 1, per: 1s, by: [user], ban: [1s, 1h]}
                        """.formatted(redis.uri()))
                .metrics(new SimpleMeterRegistry())
                .build());
    }
}
