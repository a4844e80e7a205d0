package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.rule.ConfigException;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** What the link shows to the rest of the JVM: logs, errors and threads. */
@Isolated
class LinkHygieneTest extends LinkFixture {
    private final Queue<String> log = new ConcurrentLinkedQueue<>();

    @BeforeEach
    void captureEveryLogRecord() {
        var handler = new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord entry) {
                log.add(new SimpleFormatter().format(entry));
            }
        };
        Logger root = Logger.getLogger("");
        Level before = root.getLevel();
        root.setLevel(Level.ALL);
        root.addHandler(handler);
        resources.add(() -> {
            root.removeHandler(handler);
            root.setLevel(before);
        });
    }

    @Test
    void passwordsWorkAndAreNeverShown() {
        RedisServer redis = resources.add(RedisServer.withUser("shop", "s3cret+/@:", "~*test* ~{0} &*test* +@all"));
        workingLink(s -> s.master(redis.uri().replace("//", "//shop:s3cret+%2F%40:@")));
        workingLink(s -> s.master(redis.uri()).username("shop").password("s3cret+/@:"));
        RedisLink refused = link(s -> s.master(redis.uri().replace("//", "//shop:s3cret-but-wrong@")));

        assertThatThrownBy(count(refused, "test")::join)
                .hasStackTraceContaining("WRONGPASS")
                .satisfies(LinkHygieneTest::assertShowsNoPassword);
        assertThat(log).anyMatch(line -> line.contains("Cannot connect") && line.contains("WRONGPASS"));
        assertThat(log).noneMatch(line -> line.contains("s3cret"));
    }

    @Test
    void aBrokenRedissonFileIsReportedByLineWithoutItsPassword() {
        Path file = resources.add(new Scratch()).write("redisson.yaml", "threads: 1\npassword: s3cret: x\n");

        assertThatThrownBy(() -> link(s -> s.redissonConfig(file.toString())))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("redisson.yaml:2")
                .satisfies(LinkHygieneTest::assertShowsNoPassword);
    }

    private static void assertShowsNoPassword(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            assertThat(cause.toString()).doesNotContain("s3cret");
        }
    }

    @Test
    void onlyAPolicyThatCanEvictIsWarnedOf() {
        for (RedisServer redis : List.of(
                redis("maxmemory 100mb"),
                redis("maxmemory-policy allkeys-lru"),
                redis("maxmemory 100mb", "maxmemory-policy allkeys-lfu", "user default on nopass ~* &* +@all -info"),
                redis("maxmemory 100mb", "maxmemory-policy volatile-lru"))) {
            workingLink(s -> s.master(redis.uri()));
        }

        assertThat(log)
                .filteredOn(line -> line.contains("will evict counters"))
                .singleElement()
                .asString()
                .contains("volatile-lru");
    }

    @Test
    void closingLeavesNoThreadWhetherOrNotRedisWasReached() {
        RedisServer live = redis();
        RedisServer dead = redis();
        dead.kill();
        Set<Thread> before = threads();
        List<RedisLink> links = List.of(
                workingLink(s -> s.master(live.uri()).replica(live.uri())),
                link(s -> s.master(dead.uri()).replica(dead.uri())),
                link(s -> s.cluster(List.of(dead.uri()))),
                link(s -> s.sentinels(List.of(dead.uri())).masterName("main")));
        links.forEach(link -> link.ready().join());

        links.forEach(RedisLink::close);

        assertThat(threads())
                .filteredOn(thread -> !before.contains(thread))
                .noneMatch(thread -> thread.getName().startsWith("headgate-redis"));
        Poll.until("the links' threads have ended", () -> before.containsAll(threads()));
    }

    @Test
    void anOpenLinkDoesNotKeepTheJvmAlive() {
        RedisServer redis = redis();
        Set<Thread> before = threads();

        workingLink(s -> s.master(redis.uri()).replica(redis.uri()));

        assertThat(threads())
                .filteredOn(thread -> !before.contains(thread))
                .anyMatch(thread -> thread.getName().startsWith("redisson-timer"))
                .allMatch(Thread::isDaemon);
    }

    /** All but JUnit's own, whose pool grows whenever a test waits. */
    private static Set<Thread> threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !(thread instanceof ForkJoinWorkerThread worker
                        && worker.getPool().equals(ForkJoinTask.getPool())))
                .collect(Collectors.toSet());
    }
}
