package dev.headgate.internal.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpentKeysTest {
    private static final int MAX_KEYS = 1_024;
    private static final int PROMISED = 20 * MAX_KEYS;
    private static final int MOST = 25 * MAX_KEYS;
    private static final long SECOND = 1_000_000_000;
    private static final long MINUTE = 60 * SECOND;
    private static final long HOUR = 60 * MINUTE;

    /** Keys that share a fingerprint. One run in some hundreds has a pair. */
    private static final int TWINS = 3;

    private final SpentMemory memory = new SpentMemory(MAX_KEYS);
    private final SpentKeys keys = new SpentKeys(memory);
    private final SpentKeys others = new SpentKeys(memory);

    @Test
    void aBlockRoundsUpToASecondAndSaturates() {
        keys.block("whole", SECOND, 0);
        keys.block("over", SECOND + 1, 0);
        keys.block("endless", Long.MAX_VALUE, 0);
        assertThat(keys.blockedUntil("whole")).isEqualTo(SECOND);
        assertThat(keys.blockedUntil("over")).isEqualTo(2 * SECOND);
        assertThat(keys.blockedUntil("endless")).isEqualTo(Integer.MAX_VALUE * SECOND);
    }

    @Test
    void aBlockThatIsOverTakesNoMemory() {
        keys.block("key", MINUTE, MINUTE);
        assertThat(memory.shards()).isExhausted();
    }

    @Test
    void aKeyThatIsBlockedAgainCountsOnceAndKeepsTheLaterTime() {
        keys.block("key", MINUTE, 0);
        keys.block("key", HOUR, 0);
        keys.block("key", SECOND, 0);
        assertThat(keys.blockedUntil("key")).isEqualTo(HOUR);
        assertThat(keys.size()).isOne();
    }

    @Test
    void aKeyThatIsBlockedAgainBecomesTheNewest() {
        keys.block("again", HOUR, 0);
        block(keys, "early", PROMISED, HOUR, 0);
        keys.block("again", HOUR, 0);
        block(keys, "late", PROMISED, HOUR, 0);
        assertThat(keys.blockedUntil("again")).isEqualTo(HOUR);
    }

    @Test
    void aKeyOfOnePartCannotPoseAsAKeyOfTwo() {
        keys.block("a|b", HOUR, 0);
        assertThat(keys.blockedUntil(Keys.append("a", "b"))).isZero();
    }

    @Test
    void aRemovalFreesOneKeyOfOneRule() {
        block(keys, "key", 100, HOUR, 0);
        block(others, "key", 100, HOUR, 0);
        keys.remove("key7");
        assertThat(keys.blockedUntil("key7")).isZero();
        assertThat(blocked(keys, "key", 100)).isEqualTo(99);
        assertThat(blocked(others, "key", 100)).isEqualTo(100);
    }

    @Test
    void everyKeyOfAFloodIsHeldOrCountedAsForgotten() {
        block(keys, "key", 2 * MOST, HOUR, 0);
        assertThat(keys.size()).isEqualTo(MOST);
        assertThat((int) memory.forgotten()).isBetween(MOST - TWINS, MOST);
    }

    @Test
    void lapsedEntriesOfAnyRuleMakeRoomBeforeALiveOneIsForgotten() {
        block(keys, "banned", PROMISED / 2, HOUR, 0);
        for (int minute = 0; minute < 10; minute++) {
            block(
                    minute % 3 == 0 ? others : keys,
                    minute + "spent",
                    PROMISED / 2,
                    (minute + 1) * MINUTE,
                    minute * MINUTE);
        }
        assertThat(blocked(keys, "banned", PROMISED / 2)).isEqualTo(PROMISED / 2);
        assertThat(memory.forgotten()).isZero();
    }

    @Test
    void theRuleThatHoldsMostGivesWayToALatecomer() {
        block(keys, "flood", 2 * MOST, HOUR, 0);
        block(others, "key", PROMISED / 2, HOUR, 0);
        block(keys, "more", 2 * MOST, HOUR, 0);
        assertThat(blocked(others, "key", PROMISED / 2)).isEqualTo(PROMISED / 2);
        assertThat(keys.size() + others.size()).isEqualTo(MOST);
    }

    @Test
    void memoryIsGivenBackAsEntriesLapse() {
        block(keys, "spent", PROMISED / 2, MINUTE, 0);
        keys.block("banned", HOUR, 0);
        sweep(MINUTE - 1);
        assertThat(blocked(keys, "spent", PROMISED / 2)).isEqualTo(PROMISED / 2);
        sweep(MINUTE);
        assertThat(keys.size()).isOne();
        assertThat(keys.blockedUntil("banned")).isEqualTo(HOUR);
        sweep(HOUR);
        assertThat(keys.size()).isZero();
        assertThat(memory.shards()).isExhausted();
    }

    private void sweep(long now) {
        memory.shards().forEachRemaining(shard -> memory.dropLapsed(shard, now));
    }

    private static void block(SpentKeys rule, String prefix, int count, long until, long now) {
        IntStream.range(0, count).forEach(i -> rule.block(prefix + i, until, now));
    }

    private static long blocked(SpentKeys rule, String prefix, int count) {
        return IntStream.range(0, count)
                .filter(i -> rule.blockedUntil(prefix + i) > 0)
                .count();
    }
}
