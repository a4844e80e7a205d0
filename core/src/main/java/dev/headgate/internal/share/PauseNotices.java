package dev.headgate.internal.share;

import dev.headgate.internal.window.Pauses;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Shares one rule's pauses with the fleet. A pause travels as a ban under a rule that no node has, and its lifting as a
 * reset. So it is stored and told to new nodes just as a ban is, and a node that knows no pauses passes it over, where
 * a new kind of notice would fail its heartbeats.
 */
final class PauseNotices {
    /** Follows the rule's identity, which is printable. Part of the stored format. */
    private static final String SUFFIX = "\tpause";

    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final String id;
    private final Pauses pauses;
    private final Node node;
    private final Outbox outbox;

    PauseNotices(String ruleId, Pauses pauses, Node node) {
        this.id = ruleId + SUFFIX;
        this.pauses = pauses;
        this.node = node;
        this.outbox = new Outbox(id, node);
    }

    /** Returns the identity of the rule whose pauses go by this one, or null if it is a rule's own. */
    static @Nullable String ruleOf(String id) {
        return id.endsWith(SUFFIX) ? id.substring(0, id.length() - SUFFIX.length()) : null;
    }

    /** Tells the fleet. If that fails, it tries again for as long as no later pause or reset has taken its place. */
    CompletableFuture<Void> announce(Object key, long until) {
        long millis = TimeUnit.NANOSECONDS.toMillis(until - node.clock.nanos()) + 1;
        return outbox.announce(Notice.Type.BAN, key, Math.max(1, millis)).whenComplete((done, failure) -> {
            if (failure != null) {
                node.later(RETRY_NANOS, () -> {
                    if (pauses.end(key) == until && node.clock.nanos() < until) {
                        var _ = announce(key, until);
                    }
                });
            }
        });
    }

    CompletableFuture<Void> announceEnd(Object key) {
        return outbox.announceReset(key);
    }

    void obey(Notice.Type kind, Object key, long until, long now) {
        if (kind == Notice.Type.RESET) {
            pauses.lift(key);
        } else {
            pauses.extend(key, until, now);
        }
    }

    /** Takes on the pauses that were heard of before this node had the rule. */
    void catchUp() {
        long now = node.clock.nanos();
        node.notes.of(id).forEachBan(now, (key, until) -> pauses.extend(key, until, now));
    }
}
