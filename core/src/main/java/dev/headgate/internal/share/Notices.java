package dev.headgate.internal.share;

import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Keys;

/** Applies what the master publishes to this node's keys. Runs on the node's thread. */
final class Notices {
    private static final long MILLI = 1_000_000;

    /** The two parts of a key's name. */
    private record Named(String ruleId, Object key) {
        static Named parse(String name) {
            int end = name.indexOf(Outbox.NAME_SEPARATOR);
            return new Named(name.substring(0, end), Keys.parse(name.substring(end + 1)));
        }
    }

    private final Node node;

    Notices(Node node) {
        this.node = node;
    }

    void obey(Notice notice) {
        Named named = Named.parse(notice.name());
        if (node.invalidations.obey(named.ruleId, named.key)) {
            return;
        }
        long now = node.clock.nanos();
        long until = now + notice.millis() * MILLI;
        String paused = PauseNotices.ruleOf(named.ruleId);
        if (paused == null && (notice.kind() == Notice.Type.FULL || notice.kind() == Notice.Type.BAN)) {
            // The time has been on its way, and a client that obeys its Retry-After must find it over.
            // A pause is the provider's, and may rather end late than early.
            until = notice.millis() == 0 ? 0 : until - node.fleet.roundTripNanos() / 2;
        }
        // The note comes first: a counter that is created after the look-up below then finds it.
        note(node.notes.of(named.ruleId), named.key, notice.kind(), until, now);
        SharedRule rule = node.rule(paused != null ? paused : named.ruleId);
        Counter counter = rule == null ? null : rule.table.find(named.key);
        if (rule != null && paused != null) {
            rule.pauses.obey(notice.kind(), named.key, until, now);
        } else if (rule != null && notice.kind() == Notice.Type.RESET) {
            if (rule.table.window().ledger() instanceof SharedLedger ledger) {
                ledger.reset(notice, named.key, rule.table.window().epochMillis(now));
            }
            rule.forget(named.key);
        } else if (rule != null && counter != null) {
            counter.lock();
            try {
                apply(notice, rule, counter, until, now);
            } finally {
                counter.unlock();
            }
        }
    }

    private static void note(KeyNotes.OfRule notes, Object key, Notice.Type kind, long until, long now) {
        switch (kind) {
            case RECALL -> notes.recall(key, until, now);
            case BAN -> notes.change(key, note -> note.bannedUntil = until);
            case FULL -> notes.change(key, note -> note.fullUntil = until);
            case RESET -> notes.pardon(key);
            case TRIM, MEMBERS -> {}
        }
    }

    private static void apply(Notice notice, SharedRule rule, Counter counter, long until, long now) {
        Claim claim = Claim.of(counter);
        switch (notice.kind()) {
            case RECALL -> {
                Claim.on(rule, counter, now).recall(now, now);
                rule.outbox.hurry(counter);
                rule.outbox.shard(counter.key()).reporter.recalled(notice.position(), counter);
            }
            case BAN -> counter.block(until);
            case TRIM -> {
                if (claim != null && notice.millis() > 1) {
                    claim.surrender();
                } else if (claim != null) {
                    claim.trim(notice.millis() > 0, now);
                }
            }
            case FULL -> Claim.on(rule, counter, now).full(until, now);
            case RESET, MEMBERS -> {}
        }
    }

    void hear(Totals totals) {
        long now = node.clock.nanos();
        for (Totals.Total total : totals.keys()) {
            Named named = Named.parse(total.name());
            SharedRule rule = node.rule(named.ruleId);
            Counter counter = rule == null ? null : rule.table.find(named.key);
            if (rule != null && counter != null) {
                counter.lock();
                // The total includes what this node has reported. If it has used more since, it will soon be answered.
                if (counter.is(Counter.REPORTED) && !counter.is(Counter.CHANGED)) {
                    counter.advance(now, rule.share(counter, now));
                    counter.elsewhere(Math.max(0, total.used() - counter.used()), now, total.millis());
                }
                counter.unlock();
            }
        }
    }
}
