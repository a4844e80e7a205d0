package dev.headgate.internal.share;

import dev.headgate.internal.share.Report.Ask;
import dev.headgate.internal.share.Report.Bucket;
import dev.headgate.internal.share.Report.Entry;
import dev.headgate.internal.share.Report.Terms;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Refill;
import dev.headgate.internal.window.Usage;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Puts a counter into the words of a report. */
final class Entries {
    /** The log entries that the master keeps of a full window, divided among the nodes by their usage. */
    private static final int ENTRIES_PER_LIMIT = 68;

    private static final int FEWEST_ENTRIES = 12;
    private static final Terms NO_TERMS = new Terms(0, 0, 0, false, false, false, false);

    private Entries() {}

    /** Returns null if there is nothing to say. Needs the counter's lock. */
    static @Nullable Entry describe(SharedRule rule, Counter counter, int sequence, long now) {
        counter.advance(now, rule.share(counter, now));
        counter.unset(Counter.CHANGED);
        Claim claim = Claim.of(counter);
        Refill tokens = rule.refilledByMaster(counter);
        int before = counter.used();
        Ask ask = claim == null ? Ask.NOTHING : claim.ask(sequence, now);
        Bucket bucket = tokens == null
                ? null
                : new Bucket(
                        tokens.untold(),
                        tokens.lastReport(),
                        tokens.telling(sequence),
                        tokens.taken(),
                        Math.floorDiv(tokens.aloneNanos(now), 1_000_000) + 1,
                        before - counter.used());
        if (before == 0
                && ask.isNothing()
                && !counter.is(Counter.REPORTED)
                && (bucket == null || bucket.admitted() == 0)) {
            return null;
        }
        counter.set(Counter.REPORTED);
        counter.backedBy(claim == null ? counter.used() : claim.backing(ask.keep(), now));
        rule.outbox.watch(counter, claim != null && claim.holdsShare());

        boolean permits = !counter.window().hasRate();
        long windowNanos = permits ? rule.fleet.leaseNanos() : counter.spanNanos();
        List<Usage> usage;
        if (permits && counter.used() > 0) {
            // Permits are leased like shares, so that those of a dead node come back.
            usage = List.of(new Usage(counter.used(), windowNanos));
            rule.outbox.touch(counter);
        } else {
            usage = summarize(counter, counter.limit(), now);
        }
        var terms = new Terms(
                counter.limit(),
                TimeUnit.NANOSECONDS.toMillis(windowNanos + 999_999),
                rule.tolerated(counter),
                rule.exact(),
                rule.hasty(null) || (claim != null && claim.overdrew()),
                permits,
                counter.window().followsCalendar());
        return new Entry(
                rule.outbox.name(counter.key()),
                counter.serial(),
                terms,
                usage,
                claim != null && claim.late(),
                bucket,
                ask,
                false);
    }

    static List<Usage> summarize(Counter log, int limit, long now) {
        long entries = (long) ENTRIES_PER_LIMIT * log.used() / Math.max(1, limit);
        return log.summarize((int) Math.clamp(entries, FEWEST_ENTRIES, 255), now);
    }

    static Entry question(SharedRule rule, Counter counter) {
        return new Entry(
                rule.outbox.name(counter.key()), counter.serial(), NO_TERMS, List.of(), false, null, Ask.NOTHING, true);
    }
}
