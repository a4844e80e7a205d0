package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.headgate.Headgate;
import dev.headgate.health.Health.State;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisCluster;
import dev.headgate.testbed.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What platforms do to Redis: failovers behind one address, moving slots, and rules for scripts. */
@Execution(CONCURRENT)
class HostedRedisTest extends NodeFixture {
    private static final Pattern SCRIPT_CALLS = Pattern.compile("cmdstat_eval(?:sha)?:calls=(\\d+)");

    @Test
    void anIdleNodeFollowsAFailoverThatKeepsItsOldConnections() {
        RedisServer old = redis();
        RedisServer successor = resources.add(RedisServer.replicaOf(old.port())).awaitSynced();
        DelayProxy service = resources.add(DelayProxy.start(old.port(), Duration.ZERO));
        Headgate node = connectedNode(s -> s.master(service.uri()));

        successor.command("REPLICAOF", "NO", "ONE");
        service.retarget(successor.port());
        old.command("REPLICAOF", "127.0.0.1", "" + successor.port());
        long start = System.nanoTime();

        Poll.until(
                "the node is back",
                () -> successor.command("PUBSUB", "CHANNELS").contains("hg1:test:releases")
                        && node.health().state() == State.CONNECTED);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(10));
        assertThat(admitted(node, "ann", 120)).isEqualTo(100);
    }

    @ParameterizedTest
    @ValueSource(strings = {"REPLICAOF 127.0.0.1 %d", "CONFIG SET maxmemory 1"})
    void aMasterThatRefusesWritesGetsFewScripts(String refuse) throws InterruptedException {
        RedisServer redis = redis();
        Headgate node = connectedNode(s -> s.master(redis.uri()).reportInterval(Duration.ofSeconds(2)));
        redis.command(refuse.formatted(redis().port()).split(" "));
        await(node, State.DISCONNECTED);
        // After two intervals, a heartbeat also tries to start a cool-down.
        Thread.sleep(3_000);

        long start = System.nanoTime();
        long before = scripts(redis);
        Thread.sleep(4_000);
        long calls = scripts(redis) - before;

        assertThat(calls / ((System.nanoTime() - start) / 1e9)).isLessThan(20);
    }

    private static long scripts(RedisServer redis) {
        return SCRIPT_CALLS
                .matcher(redis.command("INFO", "commandstats"))
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }

    @Test
    void everyScriptNamesAKey() {
        RedisServer redis = redis("slowlog-log-slower-than 0", "slowlog-max-len 100000");
        Headgate node = connectedNode(s -> s.master(redis.uri()).replica(redis.uri()));
        admitted(node, "ann", 120);
        publishLimit(node, 50);
        node.operations().usage("user", "ann");
        node.operations().overview();
        Poll.until(
                "the replica's client listens",
                () -> redis.command("CLIENT", "LIST", "TYPE", "pubsub").lines().count() > 0);
        node.close();

        // As CSV, a script's source is one quoted word, and the number of its keys is the next.
        List<String> keyCounts = Pattern.compile("\"EVAL(?:SHA)?\",\"(?:[^\"\\\\]|\\\\.)*+\",\"(\\d+)\"")
                .matcher(redis.command("--csv", "SLOWLOG", "GET", "100000"))
                .results()
                .map(found -> found.group(1))
                .toList();

        assertThat(keyCounts).hasSize((int) scripts(redis)).doesNotContain("0");
    }

    @Test
    void callsWaitForTheirSlotToMove() {
        RedisCluster cluster = resources.add(RedisCluster.start());
        Headgate node = connectedNode(
                s -> s.cluster(cluster.uris()).maxWait(Duration.ofSeconds(30)).exactTimeout(Duration.ofSeconds(30)));
        long failedBefore = node.health().failedCalls();
        Runnable finish = cluster.startMoving("hg1:test:{u0}:state");

        var decisions = CompletableFuture.supplyAsync(
                () -> IntStream.range(0, 200)
                        .allMatch(key -> node.tryAcquire("exact", "user-" + key).allowed()),
                task -> new Thread(task).start());
        Poll.until("calls have been repeated", () -> triesAgain(cluster) >= 10);
        finish.run();

        assertThat(decisions.join()).isTrue();
        assertThat(node.health().state()).isEqualTo(State.CONNECTED);
        assertThat(node.health().failedCalls()).isEqualTo(failedBefore);
    }

    @Test
    void aMoveThatDoesNotEndOpensTheBreaker() {
        RedisCluster cluster = resources.add(RedisCluster.start());
        Headgate node = connectedNode(s -> s.cluster(cluster.uris()).reportInterval(Duration.ofMillis(500)));

        Runnable finish = cluster.startMoving("hg1:test:{u0}:state");
        await(node, State.DISCONNECTED);

        finish.run();
        await(node, State.CONNECTED);
    }

    @Test
    void anOperatorsCallWaitsForItsSlotToMove() {
        RedisCluster cluster = resources.add(RedisCluster.start());
        RedisLink link = workingLink(s -> s.cluster(cluster.uris()));
        count(link, "{a}1").join();
        count(link, "{a}2").join();
        Runnable finish = cluster.startMoving("{a}1");

        var call = new OperationScript(link, COUNT, List.of("{a}1", "{a}2")).run();
        Poll.until("the call has been turned away", () -> triesAgain(cluster) > 0);
        finish.run();

        assertThat(call.join()).containsExactly(2L);
    }

    private static long triesAgain(RedisCluster cluster) {
        return cluster.masters().stream()
                .map(master -> master.info("errorstat_TRYAGAIN"))
                .mapToLong(stat -> stat.isEmpty() ? 0 : Long.parseLong(stat.substring("count=".length())))
                .sum();
    }
}
