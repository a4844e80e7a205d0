package dev.headgate.internal.engine;

import dev.headgate.internal.rule.Cohort;
import dev.headgate.internal.rule.EnvoyMatch;
import dev.headgate.internal.share.Shares;
import dev.headgate.internal.syntax.Address;
import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.KeyText;
import dev.headgate.internal.window.Allowance;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Keys;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
        // Over HTTP an IPv6 client counts as its /64, but a direct call may have used the address as it is. It may also
        // have made a key that only its exact text form names.
        this.key = Stream.concat(
                        Stream.of(first.format.typed(text, (address, dimension) -> address)),
                        Stream.ofNullable(exactly(text)))
                .filter(literal -> named.stream().anyMatch(limiter -> limiter.table.find(literal) != null))
                .findFirst()
                .orElseGet(() -> first.format.typed(
                        text,
                        (address, dimension) ->
                                Objects.requireNonNullElse(AddressRanges.keyOf(address, dimension), address)));
        this.side = named.stream()
                .filter(limiter -> limiter.allowances.covers(key))
                .findFirst()
                .orElse(first);
        this.affected = name.equals(rule.rule().name()) ? rule.limiters() : named;
    }

    private static @Nullable Object exactly(String text) {
        try {
            return Keys.parse(text);
        } catch (NumberFormatException plainBackslash) {
            return null;
        }
    }

    /** Returns a key as configuration names it, with a hash in place of each secret. */
    public static String concealed(Rule rule, Map<String, String> dimensions, String written) {
        return new KeyFormat(rule, dimensions).concealed(written);
    }

    /** Returns the text form, which holds no secret. */
    public String text() {
        return Keys.text(key);
    }

    /** Returns the name of the rule, or of its pace. */
    public String rule() {
        return side.rule.name();
    }

    /** Refuses the text that was typed for this key if no call has such a key, or if it could mean another. */
    public void checkParts(String typed) {
        List<String> by = side.rule.by();
        if (!by.isEmpty() && Keys.parts(key).size() != by.size()) {
            throw new ConfigException("key: give one part for each of " + by + ", with | between them");
        }
        if (KeyText.isAmbiguous(typed, by)) {
            throw new ConfigException("key: has more parts than " + by + "; write a | within a part as \\007c");
        }
    }

    /** Refuses the text that was typed for this key if it means more than this key. */
    public void checkWhole(String typed) {
        List<String> by = side.rule.by();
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

    /** Returns whether this node has a counter for the key. */
    public boolean tracked() {
        return side.table.find(key) != null;
    }

    /** Returns whether the key's limit depends on a plan, which this node knows only of keys that it has seen. */
    public boolean lacksPlan() {
        return !side.rule.planLimits().isEmpty() && !tracked() && !side.allowances.names(key);
    }

    /** Returns whether the key's limit or period comes from a function, which has not answered for it on this node. */
    public boolean lacksAnswer() {
        return side.lookedUp != null
                && side.lookedUp.isUnknown(Reading.of(side, key, null).allowance());
    }

    /** Returns whether the key's limit comes with its calls, of which this node remembers none. */
    public boolean lacksOwnLimit() {
        if (!EnvoyMatch.countsOwnLimits(side.rule)) {
            return false;
        }
        int limit = side.peek(key).limit();
        return limit == 0 || limit == side.rule.limit();
    }

    /** Returns what a request costs, unless it or a function says otherwise. */
    public long usualCost() {
        return side.rule.cost();
    }

    /** Returns whether the rule only counts what it would reject. */
    public boolean shadow() {
        return side.shadow;
    }

    /** Returns for how much longer a blocked range holds an address of the key. */
    private long rangeNanos() {
        List<String> by = side.rule.by();
        String[] parts = side.format.valuesOf(text());
        return IntStream.range(0, Math.min(by.size(), parts.length))
                .filter(i -> KeyText.standIn(parts[i]) || Dimensions.isAddress(by.get(i)))
                .mapToLong(i -> side.blocks.nanos(Address.ofKey(parts[i].replace("|", ""))))
                .max()
                .orElse(0);
    }

    /** Returns whether a canary decides for the key. */
    public boolean inCanary() {
        Cohort cohort = side.rule.cohort();
        return cohort.percent() > 0 && side.allowances.covers(key) == cohort.canary();
    }

    public Local local() {
        Reading reading = Reading.of(side, key, null);
        if (EnvoyMatch.countsOwnLimits(side.rule) && !lacksOwnLimit()) {
            reading = new Reading(
                    side, reading.counter(), new Allowance(reading.counter().limit(), 0, 0));
        }
        long limit = lacksAnswer() ? side.rule.limit() : reading.quota().limit();
        long rangeNanos = rangeNanos();
        Counter counter = reading.counter();
        counter.lock();
        try {
            return new Local(limit, counter.used(), Math.max(rangeNanos, reading.blockedNanos(side.clock.nanos())));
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
