package dev.headgate.internal.engine;

import dev.headgate.internal.share.Shares;
import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Keys;
import dev.headgate.rule.Rule;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One key of one rule as an operator names it: by its text form, since secrets are known only as hashes. */
public final class KeyView {
    /** What this node knows of the key. */
    public record State(long limit, long used, long blockedNanos) {}

    private final Limiter whole;
    private final Limiter side;
    private final Object key;

    /** Takes a key's text form, in which a part that would be hashed or folded may also be given as it is sent. */
    public KeyView(Limiter limiter, String text) {
        this.whole = limiter;
        List<String> by = limiter.rule().by();
        // Over HTTP an IPv6 client counts as its /64, but a direct call may have used the address as it is.
        Object literal = limiter.format.typed(text, by, address -> address);
        this.key = limiter.table.find(literal) != null
                ? literal
                : limiter.format.typed(
                        text, by, address -> Objects.requireNonNullElse(AddressRanges.keyOf(address), address));
        this.side = limiter.sideOf(key);
    }

    /** Returns a key as configuration names it, with a hash in place of each secret. */
    public static String concealed(Rule rule, Map<String, String> dimensions, String written) {
        return new KeyFormat(rule, dimensions).concealed(written);
    }

    /** Returns the text form, which holds no secret. */
    public String text() {
        return Keys.text(key);
    }

    /** Returns whether the rule leaves the key alone. */
    public boolean exempt() {
        return side.allowances.exempts(key);
    }

    /** Returns whether a canary decides for the key. */
    public boolean inCanary() {
        var cohort = whole.rule().cohort();
        return cohort.percent() > 0 && cohort.includes(key.hashCode()) == cohort.canary();
    }

    /** Returns the key's state on this node. */
    public State state() {
        Counter counter = side.peek(key);
        long limit = side.ownQuota(key).limit();
        counter.lock();
        try {
            return new State(limit, counter.used(), counter.blockedNanos(side.clock.nanos()));
        } finally {
            counter.unlock();
        }
    }

    /** Returns where the master keeps the key, or null if this node counts it alone. */
    public Shares.@Nullable Place place() {
        return side.shares.place(key);
    }

    /** Forgets the key's usage and ban, in the whole fleet. */
    public CompletionStage<Void> reset() {
        return whole.resetKey(key);
    }
}
