package dev.headgate.internal.engine;

import dev.headgate.annotations.By;
import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.Observer.RefusalCause;
import dev.headgate.internal.syntax.Address;
import dev.headgate.internal.syntax.RangeMap;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What operators have blocked, as requests read it: each key and range with the epoch millisecond at which it is free. */
public final class Blocks {
    /** A call that may be an operator's, who must stay able to lift a block. */
    public interface Sparable {
        boolean isSpared();
    }

    private record BlockedRanges(Map<String, Long> written, RangeMap<Long> ends, Rule rule) {}

    /** What a refusal for a blocked range names as its rule. */
    private static final String RANGE_RULE = "blocked-range";

    private final Tally ranged;
    private final Clock clock;

    // Immutable, and null while there are none, which then costs a request one read.
    private volatile @Nullable Map<String, Map<Object, Long>> keys;
    private volatile @Nullable BlockedRanges ranges;

    Blocks(Clock clock, Events events) {
        this.ranged = new Tally(RANGE_RULE, events);
        this.clock = clock;
    }

    /** Replaces all blocks. For one thread at a time, which gives up the maps. */
    public void replace(Map<String, Map<Object, Long>> keysByRule, Map<String, Long> byRange) {
        keys = keysByRule.isEmpty() ? null : keysByRule;
        BlockedRanges known = ranges;
        if (byRange.isEmpty()) {
            ranges = null;
        } else if (known == null || !known.written.equals(byRange)) {
            Rule rule = Rule.named(RANGE_RULE).limit(0).per("1s").by(By.IP).build();
            ranges = new BlockedRanges(byRange, new RangeMap<>(byRange.entrySet()), rule);
        }
    }

    /** Counts the refusals for blocked ranges. */
    public Tally tally() {
        return ranged;
    }

    public boolean anyRange() {
        return ranges != null;
    }

    /** Returns the refusal of a client in a blocked range, which lasts until the last of its ranges is free. */
    public @Nullable Decision refuse(Address client) {
        BlockedRanges known = ranges;
        if (known == null) {
            return null;
        }
        long nanos = nanos(client);
        return nanos == 0 ? null : ranged.counted(refusal(known.rule, nanos), client.key());
    }

    /** Returns for how much longer an address is in a blocked range; mostly 0. */
    long nanos(Address client) {
        BlockedRanges known = ranges;
        if (known == null) {
            return 0;
        }
        long end = lastEnd(known.ends.find(client));
        if (client.isBehindNat64()) {
            end = Math.max(end, lastEnd(known.ends.find(Address.parseIpv4(client.key()))));
        }
        return end == 0 ? 0 : nanosUntil(end);
    }

    boolean anyKeyOf(Rule rule) {
        Map<String, Map<Object, Long>> known = keys;
        return known != null && known.containsKey(rule.name());
    }

    /** Returns for how much longer a key is blocked; mostly 0. */
    long nanos(Rule rule, Object key) {
        Map<String, Map<Object, Long>> known = keys;
        Long end =
                known == null ? null : known.getOrDefault(rule.name(), Map.of()).get(key);
        return end == null ? 0 : nanosUntil(end);
    }

    /** A ban with a limit of 0, which no breach can earn. Older nodes read the cause, and know no other for it. */
    static Refusal refusal(Rule rule, long nanos) {
        return new Refusal(RefusalCause.BANNED, rule, 0, nanos);
    }

    private static long lastEnd(RangeMap.@Nullable Hit<Long> narrowest) {
        long end = 0;
        for (RangeMap.Hit<Long> hit = narrowest; hit != null; hit = hit.wider()) {
            end = Math.max(end, hit.value());
        }
        return end;
    }

    private long nanosUntil(long end) {
        return TimeUnit.MILLISECONDS.toNanos(Math.max(0, end - clock.epochMillis()));
    }
}
