package dev.headgate.internal.window;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Divides one part of {@link SpentMemory} among the rules. When it is full, lapsed entries go first, and then the oldest
 * of the rule that holds most.
 */
final class SpentShard {
    static final int CAPACITY = 1_280;

    private final List<SpentList> lists = new ArrayList<>(1);
    private final LongAdder forgotten;

    SpentShard(LongAdder forgotten) {
        this.forgotten = forgotten;
    }

    synchronized void put(SpentKeys owner, int fingerprint, int untilSecond, int limit, int nowSecond) {
        SpentList own = listOf(owner);
        int earlier = own == null ? 0 : own.remove(fingerprint);
        if (size() == CAPACITY) {
            dropLapsed(nowSecond);
        }
        own = listOf(owner); // the list may have lapsed as a whole
        if (own == null) {
            own = new SpentList(owner);
            lists.add(own);
        }
        if (size() == CAPACITY) {
            largest(own).removeOldest();
            forgotten.increment();
        }
        own.add(fingerprint, Math.max(earlier, untilSecond), limit);
    }

    synchronized int untilSecond(SpentKeys owner, int fingerprint) {
        SpentList own = listOf(owner);
        return own == null ? 0 : own.untilSecond(fingerprint);
    }

    synchronized int limit(SpentKeys owner, int fingerprint) {
        SpentList own = listOf(owner);
        return own == null ? 0 : own.limit(fingerprint);
    }

    synchronized void remove(SpentKeys owner, int fingerprint) {
        SpentList own = listOf(owner);
        if (own != null) {
            own.remove(fingerprint);
        }
    }

    synchronized void dropLapsed(int nowSecond) {
        lists.forEach(list -> list.dropLapsed(nowSecond));
        lists.removeIf(list -> list.size() == 0);
    }

    synchronized int size() {
        int size = 0;
        for (SpentList list : lists) {
            size += list.size();
        }
        return size;
    }

    /** In a tie, the rule that wants the room gives it. */
    private SpentList largest(SpentList wanting) {
        SpentList largest = wanting;
        for (SpentList list : lists) {
            if (list.size() > largest.size()) {
                largest = list;
            }
        }
        return largest;
    }

    private @Nullable SpentList listOf(SpentKeys owner) {
        for (SpentList list : lists) {
            if (list.owner().equals(owner)) {
                return list;
            }
        }
        return null;
    }
}
