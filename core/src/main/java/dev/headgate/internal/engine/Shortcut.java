package dev.headgate.internal.engine;

import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.KeyTable;
import dev.headgate.internal.window.Keys;
import dev.headgate.rule.Rule;
import org.jspecify.annotations.Nullable;

/**
 * The short way to the commonest charge: a key that is tracked already, at the rule's own limit and cost. It answers
 * null to anything else, which then takes {@link Limiter#prepare}. It is small enough to be compiled into its callers.
 */
final class Shortcut {
    private final Limiter limiter;
    private final KeyTable table;
    private final Sampler keys;
    private final Allowance allowance;
    private final int cost;

    /** Races harmlessly: an admission looks again at a counter once it has the lock. */
    private @Nullable Counter sole;

    private Shortcut(Limiter limiter) {
        this.limiter = limiter;
        this.table = limiter.table;
        this.keys = limiter.tally.keys;
        this.allowance = limiter.allowances.usual;
        this.cost = (int) limiter.rule().cost();
    }

    /** Returns null for a rule that treats keys differently, or whose key is not one value as it stands. */
    static @Nullable Shortcut of(Limiter limiter) {
        Rule rule = limiter.rule();
        boolean plain = limiter.allowances.uniform && rule.by().size() <= 1 && limiter.format.isVerbatim();
        return plain && rule.cost() > 0 && rule.cost() <= Integer.MAX_VALUE ? new Shortcut(limiter) : null;
    }

    @Nullable
    Charge charge(@Nullable String value) {
        return value == null || value.isEmpty() || value.length() > KeyFormat.LONGEST_PART
                ? null
                : chargeOf(table.find(value));
    }

    /** For a rule that has one counter. */
    @Nullable
    Charge charge() {
        Counter counter = sole;
        if (counter == null || counter.is(Counter.RETIRED)) {
            counter = table.find(Keys.NONE);
            sole = counter;
        }
        return chargeOf(counter);
    }

    private @Nullable Charge chargeOf(@Nullable Counter counter) {
        return counter == null || keys.isOpen() ? null : new Charge(limiter, counter, allowance, cost);
    }
}
