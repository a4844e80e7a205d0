package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.headgate.Headgate;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Governance;
import dev.headgate.live.Signature;
import dev.headgate.live.StoreException;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class FleetBlocksTest {
    private static final String BLOCKS = "hg1:test:{ops}:blocks";
    private static final Signature OPS = new Signature("ops", "a test");
    private static final Duration HOUR = Duration.ofHours(1);

    private final Resources resources = new Resources();
    private RedisServer redis;
    private Headgate first;

    @BeforeEach
    void start() {
        redis = resources.add(RedisServer.start());
        first = node();
    }

    @AfterEach
    void stop() {
        resources.close();
    }

    @Test
    void tenThousandBlocksOutlastARestartOfRedisAndThenOfTheNodes() {
        of(first).blockKey(OPS, "api", "bob", HOUR);
        for (int i = 0; i < 10; i++) {
            String network = "2001:db8:" + i + ":";
            of(first)
                    .blockRanges(
                            OPS,
                            IntStream.range(0, 1_000)
                                    .mapToObj(n -> network + n + "::/64")
                                    .toList(),
                            HOUR);
        }
        redis.kill();
        assertThat(isBlocked(first, "bob")).isTrue();
        redis.restart();

        Poll.until(
                "all are back, with the mark",
                () -> redis.command("HLEN", BLOCKS).equals("10002"));
        first.close();
        Headgate second = node();
        assertThat(of(second).blocks()).hasSize(10_001);
        assertThat(isBlocked(second, "bob")).isTrue();
        assertThat(of(second).audit(0, 50)).map(AuditEntry::reason).containsOnlyOnce("The store had lost blocks");
    }

    @Test
    void aFailoverNeitherUndoesALiftNorLosesWhatEitherSideBlocked() {
        of(first).blockKey(OPS, "api", "lifted", HOUR);
        String oldRow = redis.command("HGET", BLOCKS, "api|lifted");
        of(first).liftKey(OPS, "api", "lifted");
        of(first).blockKey(OPS, "api", "lost", HOUR);
        redis.command(
                "EVAL",
                "redis.call('DEL', KEYS[1]) redis.call('HSET', KEYS[1], '', '1', 'api|lifted', ARGV[1], 'api|new', ARGV[2])",
                "1",
                BLOCKS,
                oldRow,
                oldRow.replace("lifted", "new"));

        List<Headgate> nodes = List.of(first, node());
        Poll.until(
                "both nodes agree",
                () -> nodes.stream()
                        .allMatch(node ->
                                !isBlocked(node, "lifted") && isBlocked(node, "lost") && isBlocked(node, "new")));
        assertThat(redis.command("HGET", BLOCKS, "api|lifted")).isNotEqualTo(oldRow);
    }

    @Test
    void twoNodesThatBlockAtOnceLoseNothingAndAuditEachOnce() {
        List<Headgate> nodes = List.of(first, node());
        Stream.of(0, 1)
                .map(n -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 8)
                                .forEach(i -> of(nodes.get(n)).blockKey(OPS, "api", n + "-" + i, HOUR)),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        Poll.until(
                "both have all",
                () -> nodes.stream().allMatch(node -> of(node).blocks().size() == 16));
        assertThat(of(first).audit(0, 50)).map(AuditEntry::action).hasSize(16).containsOnly(Action.BLOCK);
    }

    @Test
    void aNodeThatHearsNoMessageCatchesUpWithItsPulse() {
        Headgate second = node();
        redis.command("ACL", "SETUSER", "default", "-publish");
        of(first).blockKey(OPS, "api", "bob", HOUR);

        Poll.until("the other node has it", () -> isBlocked(second, "bob"));
    }

    @Test
    void aBlockThatRedisRefusesIsNotInForce() {
        redis.command("CONFIG", "SET", "min-replicas-to-write", "1");

        assertThatThrownBy(() -> of(first).blockKey(OPS, "api", "bob", HOUR)).isInstanceOf(StoreException.class);
        assertThat(isBlocked(first, "bob")).isFalse();
    }

    private Headgate node() {
        return resources.add(
                Headgate.builder().configText("""
                redis: {master: "%s", namespace: test, slowCall: 2s}
                rules: [{name: api, limit: 1000000, per: 1h, by: [user], scope: node}]
                """.formatted(redis.uri())).build());
    }

    private static Governance of(Headgate node) {
        return node.operations().governance();
    }

    private static boolean isBlocked(Headgate node, String key) {
        return !node.tryAcquire("api", key).allowed();
    }
}
