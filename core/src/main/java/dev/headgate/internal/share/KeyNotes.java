package dev.headgate.internal.share;

import dev.headgate.internal.window.Counter;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/**
 * What notices have said of keys, kept for counters and rules that this node does not have yet. When there is no room
 * for more, the rule that has most gives all of its own up, so that no other is affected.
 */
final class KeyNotes {
    private final Map<String, OfRule> rules = new ConcurrentHashMap<>();
    private final Node node;
    private final long most;
    private long size;

    static final class Note {
        volatile long recalledAt;
        volatile long recalledUntil;
        volatile long fullUntil;
        volatile long bannedUntil;
    }

    KeyNotes(Node node, long most) {
        this.node = node;
        this.most = most;
    }

    OfRule of(String ruleId) {
        return rules.computeIfAbsent(ruleId, OfRule::new);
    }

    /** Keeps a rule's notes, also while there are none, until they are released. */
    OfRule hold(String ruleId) {
        return rules.compute(ruleId, (id, known) -> {
            OfRule rule = known == null ? new OfRule(id) : known;
            rule.held = true;
            return rule;
        });
    }

    void forgetExpired(long now) {
        for (OfRule rule : rules.values()) {
            rules.computeIfPresent(rule.id, (id, known) -> known.held || known.knowsAny(now) ? known : null);
            rule.notes.forEach((key, note) -> {
                if (now >= Math.max(note.recalledUntil, Math.max(note.fullUntil, note.bannedUntil))) {
                    rule.notes.remove(key);
                    size--;
                }
            });
        }
    }

    /** The notes of one rule. Only the node's thread adds and removes them. */
    final class OfRule {
        private final String id;
        private final Map<Object, Note> notes = new ConcurrentHashMap<>();

        /** Stands for the recalls that there was no room for, by recalling every key. */
        private final Note all = new Note();

        private volatile boolean held;

        private OfRule(String id) {
            this.id = id;
        }

        void release() {
            held = false;
        }

        private boolean knowsAny(long now) {
            return !notes.isEmpty() || now < all.recalledUntil;
        }

        void recall(Object key, long until, long now) {
            change(key, note -> recall(note, until, now));
        }

        private static void recall(Note note, long until, long now) {
            if (now >= note.recalledUntil) {
                note.recalledAt = now;
            }
            note.recalledUntil = Math.max(note.recalledUntil, until);
        }

        void change(Object key, Consumer<Note> change) {
            Note note = notes.get(key);
            if (note == null) {
                if (size >= most) {
                    Collections.max(rules.values(), Comparator.comparingInt(rule -> rule.notes.size()))
                            .fold();
                }
                size++;
                note = new Note();
            }
            change.accept(note);
            notes.put(key, note);
        }

        /** Bans move to the table's memory of spent keys. That a key is full can be asked again. */
        private void fold() {
            SharedRule rule = node.rule(id);
            long now = node.clock.nanos();
            notes.forEach((key, note) -> {
                if (note.recalledUntil > now) {
                    recall(all, note.recalledUntil, now);
                }
                if (note.bannedUntil > now && rule != null) {
                    rule.table.block(key, note.bannedUntil);
                }
                notes.remove(key);
                size--;
            });
        }

        void forEachBan(long now, ObjLongConsumer<Object> keyAndEnd) {
            notes.forEach((key, note) -> {
                if (note.bannedUntil > now) {
                    keyAndEnd.accept(key, note.bannedUntil);
                }
            });
        }

        void forgetFull() {
            notes.values().forEach(note -> note.fullUntil = 0);
        }

        void pardon(Object key) {
            Note note = notes.get(key);
            if (note != null) {
                note.bannedUntil = 0;
                note.fullUntil = 0;
            }
        }

        boolean recalled(Object key, long now) {
            Note note = notes.get(key);
            return now < all.recalledUntil || (note != null && now < note.recalledUntil);
        }

        /** Tells a new counter what is known of its key. Needs the counter's lock. */
        void applyTo(SharedRule rule, Counter counter, long now) {
            Note note = notes.get(counter.key());
            // Even a lapsed recall counts: it is lifted at the first request, unless the master is out of reach.
            if (note != null && note.recalledUntil > 0) {
                Claim.on(rule, counter, now).startRecalled(note.recalledAt);
            } else if (now < all.recalledUntil) {
                Claim.on(rule, counter, now).startRecalled(all.recalledAt);
            }
            if (note != null) {
                counter.block(note.bannedUntil);
                if (now < note.fullUntil && !rule.limitsChangeUntold()) {
                    Claim.on(rule, counter, now).full(note.fullUntil, now);
                }
            }
        }
    }
}
