package dev.headgate.internal.share;

import dev.headgate.internal.window.AdaptiveCounter;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.KeyTable;
import org.jspecify.annotations.Nullable;

/** Gives a node what its service can take just now. After a check, that is the counter's limit. */
public final class AdaptiveShares extends Shares {
    public AdaptiveShares(KeyTable table) {
        super(table);
    }

    @Override
    public Verdict check(Counter counter, int cost, long now, @Nullable Ticket ticket) {
        ((AdaptiveCounter) counter).adapt(cost, now);
        return cost == 0 || fits(counter, cost, counter.limit()) ? Verdict.ADMIT : Verdict.FULL;
    }

    @Override
    public long refuse(Counter counter, int cost, long now, Verdict verdict, @Nullable Ticket ticket) {
        ((AdaptiveCounter) counter).refused(now);
        return 0;
    }
}
