package dev.headgate.internal.window;

import java.util.Iterator;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/**
 * Holds the {@link SpentKeys} of all rules within one budget.
 *
 * <p>Half of a key's hash picks a shard, and the other half is its fingerprint there. Each shard keeps its own part of
 * the budget, so no call looks at more than {@link SpentShard#CAPACITY} entries, and a fingerprint need only differ
 * from that many, whatever {@code maxKeys} is. A Bloom filter would be smaller, but it cannot drop a key, and once it
 * is overfull it blocks everybody.
 */
final class SpentMemory {
    private static final int PROMISED_PER_MAX_KEY = 20;

    /** Keys spread unevenly. A shard's capacity is eight standard deviations above this mean. */
    private static final int PROMISED_PER_SHARD = 1_024;

    private final long shardCount;
    private final ConcurrentHashMap<Integer, SpentShard> shards = new ConcurrentHashMap<>();
    private final LongAdder forgotten = new LongAdder();

    SpentMemory(long maxKeys) {
        shardCount = (maxKeys * PROMISED_PER_MAX_KEY + PROMISED_PER_SHARD - 1) / PROMISED_PER_SHARD;
    }

    void put(SpentKeys owner, long hash, int untilSecond, int limit, int nowSecond) {
        // Under the map's lock, or the shard could be dropped as empty before the entry is in it.
        shards.compute(shardOf(hash), (index, known) -> {
            SpentShard shard = known == null ? new SpentShard(forgotten) : known;
            shard.put(owner, (int) hash, untilSecond, limit, nowSecond);
            return shard;
        });
    }

    int untilSecond(SpentKeys owner, long hash) {
        SpentShard shard = shards.get(shardOf(hash));
        return shard == null ? 0 : shard.untilSecond(owner, (int) hash);
    }

    int limit(SpentKeys owner, long hash) {
        SpentShard shard = shards.get(shardOf(hash));
        return shard == null ? 0 : shard.limit(owner, (int) hash);
    }

    void remove(SpentKeys owner, long hash) {
        shrink(shardOf(hash), shard -> shard.remove(owner, (int) hash));
    }

    /** Returns the shards that hold anything, for {@link #dropLapsed}. */
    Iterator<Integer> shards() {
        return shards.keySet().iterator();
    }

    void dropLapsed(int index, long now) {
        shrink(index, shard -> shard.dropLapsed(SpentKeys.second(now)));
    }

    /** Returns how many entries were dropped before their time. */
    long forgotten() {
        return forgotten.sum();
    }

    private void shrink(int index, Consumer<SpentShard> removal) {
        shards.computeIfPresent(index, (same, shard) -> {
            removal.accept(shard);
            return shard.size() == 0 ? null : shard;
        });
    }

    private int shardOf(long hash) {
        return (int) (((hash >>> Integer.SIZE) * shardCount) >>> Integer.SIZE);
    }
}
