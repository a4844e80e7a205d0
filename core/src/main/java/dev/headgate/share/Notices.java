package dev.headgate.share;

import dev.headgate.window.Counter;
import dev.headgate.window.Keys;

/** Applies the master's notices to this node's keys. Runs on the node's thread. */
final class Notices {
    private final Node node;

    Notices(Node node) {
        this.node = node;
    }

    /** Obeys a notice about a key; {@code inherited} if it dates from before the node joined. */
    void obey(Notice notice, boolean inherited) {
        int end = notice.name().indexOf(Outbox.NAME_SEPARATOR);
        String ruleId = notice.name().substring(0, end);
        Object key = Keys.parse(notice.name().substring(end + 1));
        long now = node.clock.nanos();
        long until = now + notice.millis() * 1_000_000;
        if (notice.kind() == Notice.Kind.FULL) {
            until = notice.millis() == 0 ? 0 : until - node.standing.roundTripNanos() / 2;
        }
        // The mark comes first: a counter that is created after the look-up below then finds it.
        mark(node.marks.of(ruleId), key, notice.kind(), until, inherited);
        SharedRule rule = node.rule(ruleId);
        Counter counter = rule == null ? null : rule.find(key);
        if (rule != null && notice.kind() == Notice.Kind.RESET) {
            rule.forget(key);
        } else if (rule != null && counter != null) {
            counter.lock();
            try {
                apply(notice, rule, counter, until, now);
            } finally {
                counter.unlock();
            }
        }
    }

    private static void mark(Marks.OfRule marks, Object key, Notice.Kind kind, long until, boolean inherited) {
        switch (kind) {
            case RECALL -> marks.recall(key, until, inherited);
            case BAN -> marks.change(key, mark -> mark.bannedUntil = until);
            case FULL -> marks.change(key, mark -> mark.fullUntil = until);
            case RESET -> marks.pardon(key);
            case TRIM, MEMBERS -> {}
        }
    }

    private void apply(Notice notice, SharedRule rule, Counter counter, long until, long now) {
        switch (notice.kind()) {
            case RECALL -> {
                node.negotiator.recall(rule, counter, now);
                rule.outbox.shard(counter.key()).reporter.recalled(notice.position(), counter);
            }
            case BAN -> counter.block(until);
            case TRIM -> node.negotiator.trim(rule, counter, now);
            case FULL -> {
                Claim claim = Claim.on(counter, now);
                claim.fullUntil = until;
                claim.quietUntil = Math.min(claim.quietUntil, until);
            }
            case RESET, MEMBERS -> {}
        }
    }
}
