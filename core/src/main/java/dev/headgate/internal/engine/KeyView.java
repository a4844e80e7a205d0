package dev.headgate.internal.engine;

import dev.headgate.internal.rule.Cohort;
import dev.headgate.internal.share.Shares;
import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Keys;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One key of one rule as an operator names it: by its text form, since secrets are known only as hashes. */
public final class KeyView {
    /** What this node knows of the key. */
    public record Local(long limit, long used, long blockedNanos) {}

    private final List<Limiter> affected;
    private final Limiter side;
    private final Object key;

    /**
     * @param name the rule's own, or that of its pace
     * @param text the key's text form, in which a part that would be hashed or folded may also be given as it is sent
     */
    public KeyView(CompiledRule rule, String name, String text) {
        List<Limiter> named = rule.limiters().stream()
                .filter(limiter -> limiter.rule.name().equals(name))
                .toList();
        Limiter first = named.get(0);
        List<String> by = first.rule.by();
        // Over HTTP an IPv6 client counts as its /64, but a direct call may have used the address as it is.
        Object literal = first.format.typed(text, by, (address, dimension) -> address);
        this.key = named.stream().anyMatch(limiter -> limiter.table.find(literal) != null)
                ? literal
                : first.format.typed(
                        text,
                        by,
                        (address, dimension) ->
                                Objects.requireNonNullElse(AddressRanges.keyOf(address, dimension), address));
        this.side = named.stream()
                .filter(limiter -> limiter.allowances.covers(key))
                .findFirst()
                .orElse(first);
        this.affected = name.equals(rule.rule().name()) ? rule.limiters() : named;
    }

    /** Returns a key as configuration names it, with a hash in place of each secret. */
    public static String concealed(Rule rule, Map<String, String> dimensions, String written) {
        return new KeyFormat(rule, dimensions).concealed(written);
    }

    /** Returns the text form of a key that a chain has told. It holds no secret. */
    public static String text(Object key) {
        return Keys.text(key);
    }

    public String text() {
        return text(key);
    }

    /** Returns the name of the rule, or of its pace. */
    public String rule() {
        return side.rule.name();
    }

    /** Refuses the text that was typed for this key if no call has such a key, or if it means more than this key. */
    public void checkWhole(String typed) {
        List<String> by = side.rule.by();
        if (Keys.parts(key).size() != Math.max(1, by.size())) {
            throw new ConfigException("key: give one part for each of " + by + ", with | between them");
        }
        String[] values = side.format.valuesOf(typed);
        for (int i = 0; i < Math.min(values.length, by.size()); i++) {
            if (AddressRanges.isWiderThanKey(values[i], by.get(i))) {
                throw new ConfigException("key: " + values[i] + " holds many keys; block it as a range");
            }
        }
    }

    /** Returns whether the rule leaves the key alone. */
    public boolean exempt() {
        return side.allowances.exempts(key);
    }

    /** Returns whether a canary decides for the key. */
    public boolean inCanary() {
        Cohort cohort = side.rule.cohort();
        return cohort.percent() > 0 && side.allowances.covers(key) == cohort.canary();
    }

    public Local local() {
        Reading reading = Reading.of(side, key, null);
        long limit = reading.quota().limit();
        Counter counter = reading.counter();
        counter.lock();
        try {
            return new Local(limit, counter.used(), reading.blockedNanos(side.clock.nanos()));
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
        return CompletableFuture.allOf(
                affected.stream().map(limiter -> limiter.reset(key)).toArray(CompletableFuture<?>[]::new));
    }
}
