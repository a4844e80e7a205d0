package dev.headgate.share;

import dev.headgate.window.Counter;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * What notices have said of keys, kept for counters and rules that this node does not have yet. When there is no room
 * for more, the rule that has most gives all of its own up, so that no other is affected.
 */
final class Marks {
    private final Map<String, OfRule> rules = new ConcurrentHashMap<>();
    private final Node node;
    private final long most;
    private long size;

    static final class Mark {
        volatile long recalledAt;
        volatile long recalledUntil;
        volatile long fullUntil;
        volatile long bannedUntil;
    }

    Marks(Node node, long most) {
        this.node = node;
        this.most = most;
    }

    OfRule of(String ruleId) {
        return rules.computeIfAbsent(ruleId, OfRule::new);
    }

    void forgetExpired(long now) {
        for (OfRule rule : rules.values()) {
            rule.marks.forEach((key, mark) -> {
                if (now >= Math.max(mark.recalledUntil, Math.max(mark.fullUntil, mark.bannedUntil))) {
                    rule.marks.remove(key);
                    size--;
                }
            });
        }
    }

    /** The marks of one rule. Only the node's thread adds and removes them. */
    final class OfRule {
        private final String id;
        private final Map<Object, Mark> marks = new ConcurrentHashMap<>();

        /** Stands for the recalls that there was no room for, by recalling every key. */
        private final Mark all = new Mark();

        private OfRule(String id) {
            this.id = id;
        }

        void recall(Object key, long until, long now) {
            change(key, mark -> recall(mark, until, now));
        }

        private static void recall(Mark mark, long until, long now) {
            if (now >= mark.recalledUntil) {
                mark.recalledAt = now;
            }
            mark.recalledUntil = Math.max(mark.recalledUntil, until);
        }

        void change(Object key, Consumer<Mark> change) {
            Mark mark = marks.get(key);
            if (mark == null) {
                if (size >= most) {
                    Collections.max(rules.values(), Comparator.comparingInt(rule -> rule.marks.size()))
                            .fold();
                }
                size++;
                mark = new Mark();
            }
            change.accept(mark);
            marks.put(key, mark);
        }

        /** Bans move to the table's memory of spent keys. That a key is full can be asked again. */
        private void fold() {
            SharedRule rule = node.rule(id);
            long now = node.clock.nanos();
            marks.forEach((key, mark) -> {
                if (mark.recalledUntil > now) {
                    recall(all, mark.recalledUntil, now);
                }
                if (mark.bannedUntil > now && rule != null) {
                    rule.table.block(key, mark.bannedUntil);
                }
                marks.remove(key);
                size--;
            });
        }

        void forgetFull() {
            marks.values().forEach(mark -> mark.fullUntil = 0);
        }

        void pardon(Object key) {
            Mark mark = marks.get(key);
            if (mark != null) {
                mark.bannedUntil = 0;
                mark.fullUntil = 0;
            }
        }

        boolean recalled(Object key, long now) {
            Mark mark = marks.get(key);
            return now < all.recalledUntil || (mark != null && now < mark.recalledUntil);
        }

        /** Tells a new counter what is known of its key. Needs the counter's lock. */
        void applyTo(SharedRule rule, Counter counter, long now) {
            Mark mark = marks.get(counter.key());
            // Even a lapsed recall counts: it is lifted at the first request, unless the master is out of reach.
            if (mark != null && mark.recalledUntil > 0) {
                Claim.on(rule, counter, now).startRecalled(mark.recalledAt);
            } else if (now < all.recalledUntil) {
                Claim.on(rule, counter, now).startRecalled(all.recalledAt);
            }
            if (mark != null) {
                counter.block(mark.bannedUntil);
                if (now < mark.fullUntil) {
                    Claim.on(rule, counter, now).full(mark.fullUntil, now);
                }
            }
        }
    }
}
