package dev.headgate.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class RedisLinkTest extends LinkFixture {
    private final RedisServer redis = redis();

    @Test
    void repliesHoldNumbersBytesAndNestedLists() {
        byte[] binary = {0, -1, '\r', '\n', -128};
        RedisLink link = workingLink(s -> s.master(redis.uri()));
        Script script = Script.of("return { -7, ARGV[1], {}, { 2^53, { ARGV[2], KEYS[1] } }, {} }");

        List<Object> reply =
                link.eval(script, List.of("k"), List.of(binary, new byte[0])).join();

        assertThat(reply)
                .usingRecursiveComparison()
                .isEqualTo(List.of(
                        -7L, binary, List.of(), List.of(1L << 53, List.of(new byte[0], new byte[] {'k'})), List.of()));
    }

    @Test
    void aScriptIsJoinedFromResources() {
        RedisLink link = workingLink(s -> s.master(redis.uri()));
        Script script = Script.load("twice.lua", "call-twice.lua");

        assertThat(link.eval(script, List.of("k"), List.of("ab".getBytes(UTF_8)))
                        .join())
                .containsExactly((Object) "abab".getBytes(UTF_8));
        assertThat(redis.command("SCRIPT", "EXISTS", script.sha())).isEqualTo("1");
    }

    @Test
    void callsMadeBeforeTheFirstConnectionWaitForIt() {
        RedisLink link = link(s -> s.master(redis.uri()));

        assertThat(count(link, "k").join()).containsExactly(1L);
    }

    @Test
    void subscriptionsAreInPlaceOnceReady() {
        link(s -> s.master(redis.uri())).ready().join();

        assertThat(hasSubscriber(redis)).isTrue();
    }

    @Test
    void theSourceIsSentOnlyWhenRedisLacksIt() {
        RedisLink link = workingLink(s -> s.master(redis.uri()));
        count(link, "k").join();
        redis.command("SCRIPT", "FLUSH");
        redis.command("CONFIG", "RESETSTAT");

        for (long expected = 2; expected < 10; expected++) {
            assertThat(count(link, "k").join()).containsExactly(expected);
        }
        assertThat(redis.info("cmdstat_eval")).startsWith("calls=1,");
    }

    @Test
    void callsDoNotWaitForEachOthersReplies() {
        DelayProxy path = resources.add(DelayProxy.start(redis.port(), Duration.ZERO));
        RedisLink link = workingLink(s -> s.master(path.uri()));
        path.setRoundTrip(Duration.ofMillis(150));

        // One after another, or even four at a time, these would run into the timeout.
        var calls = IntStream.range(0, 64).mapToObj(i -> count(link, "k")).toList();

        assertThat(calls.stream().map(CompletableFuture::join).distinct()).hasSize(64);
    }

    @Test
    void aCallThatTimesOutIsNotRepeated() {
        RedisLink link = workingLink(s -> s.master(redis.uri()));
        redis.freeze();

        assertThat(succeeds(count(link, "k"))).isFalse();

        redis.thaw();
        awaitNotice(link);
        assertThat(redis.command("GET", "k")).isIn("", "1");
    }

    @Test
    void theLinkJoinsARedisThatWasDownAtBoot() {
        redis.kill();
        RedisLink link = link(s -> s.master(redis.uri()));
        link.ready().join();
        assertThat(count(link, "k")).isCompletedExceptionally();

        redis.restart();
        awaitNotice(link);
    }

    @Test
    void callsAndNoticesResumeAfterARestart() {
        RedisLink link = workingLink(s -> s.master(redis.uri()));
        redis.kill();
        assertThat(succeeds(count(link, "k"))).isFalse();

        redis.restart();
        awaitNotice(link);
        assertThat(count(link, "k").join()).containsExactly(1L);
    }

    @Test
    void callsAndNoticesResumeAfterASilentPartition() {
        DelayProxy path = resources.add(DelayProxy.start(redis.port(), Duration.ZERO));
        RedisLink link = workingLink(s -> s.master(path.uri()));
        path.cut();
        for (int i = 0; i < 4; i++) {
            assertThat(succeeds(count(link, "k"))).isFalse();
        }

        path.restore();
        awaitNotice(link);
    }

    @Test
    void aScriptsErrorFailsOnlyItsCall() {
        RedisLink link = workingLink(s -> s.master(redis.uri()));

        assertThatThrownBy(link.eval(Script.of("error('broken')"), List.of("k"), List.of())::join)
                .hasMessageContaining("broken");
        assertThat(count(link, "k").join()).containsExactly(1L);
    }

    @Test
    void closingEndsEveryCall() {
        RedisLink link = workingLink(s -> s.master(redis.uri()));
        redis.freeze();
        var calls = IntStream.range(0, 300).mapToObj(i -> count(link, "k")).toList();

        link.close();

        Poll.until("the calls have ended", () -> calls.stream().allMatch(CompletableFuture::isDone));
        assertThat(count(link, "k")).isCompletedExceptionally();
    }
}
