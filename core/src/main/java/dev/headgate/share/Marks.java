package dev.headgate.share;

import dev.headgate.window.Counter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** What notices have said of keys, kept for counters and rules that this node does not have yet. Bounded. */
final class Marks {
    private final Map<String, OfRule> rules = new ConcurrentHashMap<>();
    private final AtomicLong size = new AtomicLong();
    private final long most;

    static final class Mark {
        volatile long recalledUntil;
        volatile long fullUntil;
        volatile long bannedUntil;
        /** The key was busy before this node joined, so the fleet's overdraft on it may be spent. */
        volatile boolean inherited;
    }

    Marks(long most) {
        this.most = most;
    }

    OfRule of(String ruleId) {
        return rules.computeIfAbsent(ruleId, id -> new OfRule());
    }

    void forgetExpired(long now) {
        for (OfRule rule : rules.values()) {
            rule.marks.forEach((key, mark) -> {
                if (now >= Math.max(mark.recalledUntil, Math.max(mark.fullUntil, mark.bannedUntil))) {
                    rule.marks.remove(key);
                    size.decrementAndGet();
                }
            });
        }
    }

    /** The marks of one rule. Only the node's thread adds and removes them. */
    final class OfRule {
        private final Map<Object, Mark> marks = new ConcurrentHashMap<>();
        /** Stands for the recalls that there was no room for, by recalling every key. */
        private volatile long allRecalledUntil;

        void recall(Object key, long until, boolean inherited) {
            boolean kept = change(key, mark -> {
                mark.recalledUntil = Math.max(mark.recalledUntil, until);
                mark.inherited |= inherited;
            });
            if (!kept) {
                allRecalledUntil = Math.max(allRecalledUntil, until);
            }
        }

        boolean change(Object key, Consumer<Mark> change) {
            Mark mark = marks.get(key);
            if (mark == null) {
                if (size.get() >= most) {
                    return false;
                }
                size.incrementAndGet();
                mark = new Mark();
            }
            change.accept(mark);
            marks.put(key, mark);
            return true;
        }

        void pardon(Object key) {
            Mark mark = marks.get(key);
            if (mark != null) {
                mark.bannedUntil = 0;
                mark.fullUntil = 0;
                mark.inherited = false;
            }
        }

        boolean recalled(Object key, long now) {
            Mark mark = marks.get(key);
            return now < allRecalledUntil || (mark != null && now < mark.recalledUntil);
        }

        /** Tells a new counter what is known of its key. Needs the counter's lock. */
        void applyTo(Counter counter, long now) {
            Mark mark = marks.get(counter.key());
            if (mark != null || now < allRecalledUntil) {
                Claim claim = Claim.on(counter, now);
                // Even a lapsed recall counts: it is lifted at the first request, unless the master is out of reach.
                claim.recalled = now < allRecalledUntil || (mark != null && mark.recalledUntil > 0);
                if (mark != null) {
                    claim.fullUntil = mark.fullUntil;
                    claim.owed = mark.inherited ? Integer.MAX_VALUE / 2 : 0;
                    mark.inherited = false;
                    counter.block(mark.bannedUntil);
                }
            }
        }
    }
}
