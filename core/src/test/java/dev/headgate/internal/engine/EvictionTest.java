package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.OneNode.admitted;
import static dev.headgate.internal.engine.OneNode.call;
import static dev.headgate.internal.engine.OneNode.perUser;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.live.RuleUpdates;
import dev.headgate.internal.metrics.Meters;
import dev.headgate.internal.monitoring.Monitor;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvictionTest {
    private static final int MAX_KEYS = 2_000;

    private final OneNode node = new OneNode(MAX_KEYS);

    @Test
    void idleKeysGoWithoutAnEviction() {
        flood(node.limiter(perUser("r", 10)), "key", MAX_KEYS);
        node.advanceSeconds(75);
        assertThat(node.engine.trackedKeys()).isZero();
        assertThat(node.engine.tables().evictions()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aFloodIsAdmittedAndFreesNoSpentOrNearlySpentKey(Algorithm algorithm) {
        Caller limiter = node.limiter(perUser("r", 5).algorithm(algorithm));
        limiter.acquire("spent", 5);
        limiter.acquire("nearly", 4);
        Duration wait = call(limiter, "spent").retryAfter();
        assertThat(flood(limiter, "key", 20 * MAX_KEYS)).isEqualTo(20 * MAX_KEYS);
        assertThat(node.engine.trackedKeys()).isLessThanOrEqualTo(MAX_KEYS);
        assertThat(node.engine.tables().evictions()).isPositive();
        if (algorithm != Algorithm.CONCURRENCY
                && algorithm != Algorithm.ADAPTIVE) { // there, the flood's own permits fill the shelter
            assertThat(call(limiter, "spent").retryAfter()).isEqualTo(wait);
            assertThat(admitted(5, limiter, "nearly")).isEqualTo(1);
        }
        assertThat(call(limiter, "spent").allowed()).isFalse();
    }

    @Test
    void aBusyKeyKeepsItsUsageThroughAFlood() {
        Caller limiter = node.limiter(perUser("r", 100_000));
        for (int i = 0; i < 1000; i++) {
            call(limiter, "busy");
            flood(limiter, i + "key", 20);
        }
        assertThat(limiter.quota("busy").remaining()).isEqualTo(99_000);
    }

    @Test
    void floodsOnSeveralThreadsKeepTheBoundAndFreeNoSpentKey() {
        Caller limiter = node.limiter(perUser("r", 5));
        IntStream.range(0, 100).forEach(i -> limiter.acquire("spent" + i, 5));
        List<CompletableFuture<Long>> floods = IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> flood(limiter, i + "key", 20 * MAX_KEYS), task -> new Thread(task).start()))
                .toList();

        assertThat(floods).map(CompletableFuture::join).containsOnly(20L * MAX_KEYS);
        assertThat(node.engine.trackedKeys())
                .isLessThan(MAX_KEYS + floods.size())
                .isEqualTo(limiter.table.counters().count());
        assertThat(flood(limiter, "spent", 100)).isZero();
    }

    @Test
    void aKeyThatHasUsedALittleMoreThanTheFloodsKeysOutlastsThem() {
        Caller limiter = node.limiter(perUser("r", 100));
        IntStream.range(0, 100).forEach(i -> admitted(2, limiter, "regular" + i));
        flood(limiter, "key", 20 * MAX_KEYS);
        assertThat(IntStream.range(0, 100))
                .allMatch(i -> limiter.quota("regular" + i).remaining() == 98);
    }

    @Test
    void keysWhoseUsageHasExpiredGoFirstEvenBeforeASweep() {
        Caller limiter = node.limiter(perUser("r", 10).per("1s"));
        IntStream.range(0, MAX_KEYS - 10).forEach(i -> limiter.acquire("old" + i, 4));
        node.advanceSeconds(2);
        flood(limiter, "key", MAX_KEYS / 4);
        assertThat(node.engine.tables().evictions()).isZero();
    }

    @Test
    void oneRequestDoesNotFillTheWholeShelter() {
        var roomy = new OneNode(20_000);
        Caller limiter = roomy.limiter(perUser("r", 1));
        flood(limiter, "key", 20_001);
        assertThat(roomy.engine.tables().evictions()).isZero();
        flood(limiter, "more", 100);
        assertThat(roomy.engine.tables().evictions()).isPositive();
        assertThat(roomy.engine.trackedKeys()).isLessThanOrEqualTo(20_000);
    }

    @Test
    @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void theNewKeysOfOneRequestDoNotEvictEachOtherForEver() {
        var chain =
                new OneNode(1).chain(perUser("user", 5), perUser("tenant", 5).by("tenant"));
        assertThat(IntStream.range(0, 50))
                .allMatch(i ->
                        chain.decide(Map.of("user", "u" + i, "tenant", "t" + i)).allowed());
    }

    @Test
    void aBanSurvivesAFloodAfterItsUsageHasGone() {
        Caller limiter = node.limiter(perUser("r", 5).ban("1h"));
        admitted(6, limiter, "banned");
        node.advanceSeconds(600);
        flood(limiter, "key", 20 * MAX_KEYS);
        assertThat(call(limiter, "banned").retryAfter()).hasMinutes(50);
    }

    @Test
    void aPermitHeldThroughAFloodComesBack() {
        Caller limiter = node.limiter(perUser("r", 1).algorithm(Algorithm.CONCURRENCY));
        Decision held = call(limiter, "busy");
        IntStream.range(0, 20 * MAX_KEYS).forEach(i -> call(limiter, "key" + i).close());
        assertThat(call(limiter, "busy").allowed()).isFalse();
        held.close();
        assertThat(call(limiter, "busy").allowed()).isTrue();
    }

    @Test
    void moreSpentKeysThanFitAllStayBlockedUntilTheirTime() {
        // With 1 left and a cost of 3, a key is spent.
        Caller limiter = node.limiter(perUser("r", 4).cost(3));
        assertAdmitsAllButOneInAThousand(limiter, "key", 2 * MAX_KEYS);
        assertThat(flood(limiter, "key", 2 * MAX_KEYS)).isZero();
        node.advanceSeconds(59);
        assertThat(flood(limiter, "key", 2 * MAX_KEYS)).isZero();
        node.advanceSeconds(1);
        assertAdmitsAllButOneInAThousand(limiter, "key", 2 * MAX_KEYS);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 10, 20, 50})
    void aFloodOfSpentKeysBlocksAtMostOneInnocentKeyInAThousand(int timesMaxKeys) {
        Caller limiter = node.limiter(perUser("r", 1));
        assertAdmitsAllButOneInAThousand(limiter, "key", timesMaxKeys * MAX_KEYS);
        assertAdmitsAllButOneInAThousand(limiter, "innocent", 10_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 10, 20})
    void upToTwentyTimesMaxKeysEverySpentKeyStaysBlocked(int timesMaxKeys) {
        Caller limiter = node.limiter(perUser("r", 1));
        flood(limiter, "key", timesMaxKeys * MAX_KEYS);
        assertThat(flood(limiter, "key", timesMaxKeys * MAX_KEYS)).isZero();
        assertThat(flood(limiter, "key", timesMaxKeys * MAX_KEYS)).isZero();
        assertThat(node.engine.tables().forgottenKeys()).isZero();
        assertThat(node.engine.trackedKeys()).isLessThanOrEqualTo(MAX_KEYS);
    }

    @Test
    void beyondThatTheOldestAreForgottenAndTheMetricCountsThem() {
        var registry = new SimpleMeterRegistry();
        Caller limiter = node.limiter(perUser("r", 1));
        var monitor = new Monitor(node.engine, "eu", node.clock, null);
        var services = new RuleUpdates.NodeServices(
                "node", node.clock, Runnable::run, monitor.keys()::key, node.engine.blocks(), () -> {});
        var updates = new RuleUpdates(services, node.engine.book(), Settings.defaults(), ConfigFile.empty(), null);
        new Meters(registry, monitor).bind(node.engine, null, updates);
        flood(limiter, "oldest", 10 * MAX_KEYS);
        flood(limiter, "middle", 20 * MAX_KEYS);
        flood(limiter, "newest", 20 * MAX_KEYS);

        // Of 50 times maxKeys, one has counters and about 25 are remembered.
        assertThat(registry.get("headgate.forgotten.keys").functionCounter().count())
                .isBetween(23.0 * MAX_KEYS, 24.0 * MAX_KEYS);
        assertThat(flood(limiter, "newest", 20 * MAX_KEYS)).isZero();
        // The first few were pinned.
        assertThat(flood(limiter, "oldest", 10 * MAX_KEYS)).isGreaterThan(9 * MAX_KEYS);
    }

    @Test
    void aFloodUnderOneRuleFreesNoSpentKeyOfAnother() {
        Caller other = node.limiter(perUser("other", 1));
        flood(other, "spent", 10 * MAX_KEYS);
        flood(node.limiter(perUser("flooded", 1)), "key", 50 * MAX_KEYS);
        assertThat(node.engine.tables().forgottenKeys()).isPositive();
        assertThat(flood(other, "spent", 10 * MAX_KEYS)).isZero();
    }

    @Test
    void aKeyIsBlockedUntilItsTimeWithoutTakingACounter() {
        Caller limiter = node.limiter(perUser("r", 5));
        limiter.table.block("banned", Duration.ofHours(1).toNanos());
        assertThat(node.engine.trackedKeys()).isZero();
        node.advanceSeconds(3_590);
        assertThat(call(limiter, "banned").allowed()).isFalse();
        node.advanceSeconds(10);
        assertThat(call(limiter, "banned").allowed()).isTrue();
    }

    @Test
    void blockingAKeyThatHasACounterBlocksTheCounter() {
        Caller limiter = node.limiter(perUser("r", 5));
        call(limiter, "banned");
        limiter.table.block("banned", node.clock.nanos() + Duration.ofHours(1).toNanos());
        assertThat(call(limiter, "banned").retryAfter()).hasHours(1);
    }

    @Test
    void aResetFreesABlockedKeyThatHasSinceGotACounter() {
        Caller limiter = node.limiter(perUser("r", 5));
        limiter.table.block("banned", Duration.ofHours(1).toNanos());
        assertThat(call(limiter, "banned").allowed()).isFalse();
        limiter.reset("banned");
        assertThat(admitted(6, limiter, "banned")).isEqualTo(5);
    }

    @Test
    void aFloodOfSpentKeysUnderOneRuleCostsAnotherNothing() {
        Caller other = node.limiter(perUser("other", 10));
        flood(other, "old", 200);
        flood(node.limiter(perUser("flooded", 1).per("30d")), "key", 50 * MAX_KEYS);
        assertThat(flood(other, "new", 200)).isEqualTo(200);
        assertThat(IntStream.range(0, 200)).allMatch(i -> other.quota("old" + i).remaining() == 9);
    }

    @Test
    void aResetFreesAnEvictedKeyForGood() {
        Caller limiter = node.limiter(perUser("r", 1).per("1h"));
        flood(limiter, "key", 5 * MAX_KEYS);
        List<String> keys =
                IntStream.range(0, 50).mapToObj(i -> "key" + i * 199).toList();
        keys.forEach(limiter::reset);
        node.advanceSeconds(60);
        assertThat(keys).allMatch(key -> admitted(2, limiter, key) == 1);
    }

    @Test
    void moreResetsThanMaxKeysAllOutlastAnotherFlood() {
        Caller limiter = node.limiter(perUser("r", 1).per("1h"));
        flood(limiter, "key", 5 * MAX_KEYS);
        IntStream.range(0, 5 * MAX_KEYS).forEach(i -> limiter.reset("key" + i));
        assertThat(node.engine.trackedKeys()).isZero();
        flood(limiter, "more", 5 * MAX_KEYS);
        assertAdmitsAllButOneInAThousand(limiter, "key", 5 * MAX_KEYS);
    }

    private static void assertAdmitsAllButOneInAThousand(Caller limiter, String prefix, int keys) {
        assertThat(keys - flood(limiter, prefix, keys)).isLessThanOrEqualTo(keys / 1_000);
    }

    private static long flood(Caller limiter, String prefix, int keys) {
        return IntStream.range(0, keys)
                .filter(i -> call(limiter, prefix + i).allowed())
                .count();
    }
}
