package dev.headgate.internal.share;

import dev.headgate.internal.share.Report.Ask;
import dev.headgate.internal.window.Counter;

/** Works out how large a share a node should keep and ask for. It reads its {@link Claim}. Amounts include the usage. */
record Wants(SharedRule rule, Counter counter, Share share, Demand demand, Waiting waiting, Outlook outlook) {
    /** About a page with its assets, in requests. A burst gives no warning, so a node keeps this many in hand. */
    static final int BURST = 12;

    private static final double MARGIN_DEVIATIONS = 3;

    /** A share of fewer requests than this is worth more in the pool than on a node that may never use it again. */
    private static final int THIN = 8;

    private static final int STEADY = 20;
    private static final long QUICK_WINDOW_NANOS = 5_000_000_000L;
    private static final long QUICK_ROUND_TRIP_NANOS = 10_000_000;

    /** What a notice has asked the node to give up. */
    enum Trim {
        NONE,
        /** All but what it needs until it could ask again. */
        SOFT,
        /** All that it does not use, because a request is waiting elsewhere. */
        HARD
    }

    /**
     * @param least what the node expects to use before it could ask again
     * @param most what would spare it from asking, through a burst or until its next periodic report
     * @param perWindow what it would admit in a window if it could
     */
    private record Forecast(int least, int most, int perWindow) {}

    /** Returns the share that leaves room for another burst. */
    static long inHand(long taken, int cost) {
        long burst = (long) BURST * cost;
        return taken + Math.max(Math.max(burst, taken / 2), Math.min(taken, 4 * burst));
    }

    /** Whether chance leaves a share idle for longer than the tolerance makes up for. */
    static boolean idlesOften(int share, int cost) {
        return share < (long) STEADY * cost;
    }

    /** Whether room that passes through the master is lost for a good part of the window. */
    static boolean isQuick(Counter counter, FleetView fleet) {
        return counter.window().nanos() < QUICK_WINDOW_NANOS && fleet.roundTripNanos() > QUICK_ROUND_TRIP_NANOS;
    }

    /** With {@code requested}, a request has come since the last ask. */
    Ask ask(Trim trim, boolean requested, long now) {
        int need = waiting.isEmpty() ? 0 : (int) Math.min(Integer.MAX_VALUE, counter.used() + waiting.cost());
        int cost = waiting.isEmpty() ? demand.cost() : waiting.firstCost();
        Integer due = rule.dues.get(counter.key());
        if (due != null) {
            return askForDue(due, trim, need, cost, now);
        }
        int exactly = Math.min(counter.limit(), need);
        Forecast forecast = rule.exact() ? new Forecast(exactly, exactly, 0) : forecast(need, now);
        if (!share.recalled()
                && forecast.most <= rule.coldShare(counter)
                && share.owed() == 0
                && outlook.nanosUntilRoom(counter, cost, now) == 0) {
            return Ask.NOTHING;
        }
        int keep = keep(trim, forecast.most, need, cost, now);
        // A share is left where it is, but it grows only where requests come.
        boolean busy =
                outlook.contended() && demand.idleNanos(now) < counter.window().nanos() / 2;
        int want = requested || need > 0 || busy ? forecast.most : keep;
        return new Ask(
                keep,
                need,
                Math.min(want, forecast.least),
                want,
                forecast.perWindow,
                cost,
                share.owed(),
                waiting.pressing(now),
                demand.arrivals(rule.fleet.latenessNanos(), now));
    }

    /** The node keeps its due while it is idle, since that is the reserve; but not from a request that waits elsewhere. */
    private Ask askForDue(int due, Trim trim, int need, int cost, long now) {
        int want = Math.min(counter.limit(), Math.max(due, need));
        int most = trim == Trim.HARD ? Math.min(want, Math.max(counter.used(), need)) : want;
        return new Ask(
                Math.min(share.leased(counter.limit(), now), most),
                need,
                want,
                want,
                due,
                cost,
                share.owed(),
                waiting.pressing(now),
                demand.arrivals(rule.fleet.latenessNanos(), now));
    }

    private Forecast forecast(int need, long now) {
        FleetView fleet = rule.fleet;
        long window = counter.window().nanos();
        long horizon = fleet.intervalNanos() + fleet.intervalNanos() / 5;
        boolean steady = demand.expected(horizon) >= demand.cost();
        long least = Math.max(need, steady ? demand.shareFor(counter, fleet.leadNanos(), 0, now) : 0);
        long most = Math.max(least, steady ? demand.shareFor(counter, horizon, MARGIN_DEVIATIONS, now) : 0);
        double perWindow = demand.perWindow(counter, most);
        if (outlook.contended()) {
            // Fairness goes by whole windows. The discount keeps a noisy estimate from holding room idle.
            most = Math.max(most, (long) (0.75 * perWindow));
        } else if (need > 0 || demand.idleNanos(now) < fleet.idleNanos(window)) {
            long taken = Math.max(need, counter.used());
            most = Math.max(most, inHand(taken, demand.cost()));
            if (!rule.hasty(null)) {
                // A burst looks like a high rate. That is no reason to take others' room, for a node that can wait.
                least = Math.min(least, taken + Math.max((long) BURST * demand.cost(), taken / 4));
            }
        }
        return new Forecast(
                (int) Math.min(counter.limit(), least), (int) Math.min(counter.limit(), most), (int) perWindow);
    }

    private int keep(Trim trim, int most, int need, int cost, long now) {
        if (rule.outbox.shard(counter.key()).coolingDown()) {
            return share.held(counter.limit());
        }
        int used = counter.used();
        int held = Math.min(share.leased(counter.limit(), now), most);
        boolean usedUp = held - used < cost;
        if (trim == Trim.NONE && !(usedUp && outlook.scarce() && !outlook.contended())) {
            return held;
        }
        int expected = trim == Trim.HARD ? 0 : demand.shareFor(counter, rule.fleet.leadNanos(), 1, now);
        int kept = Math.min(held, Math.max(Math.max(used, expected), usedUp ? 0 : need));
        // The master holds the usage in any case. With no share around it, it returns to the pool as it expires.
        boolean reused = kept >= (long) THIN * cost || (need > 0 && isQuick(counter, rule.fleet));
        return kept > used || reused ? kept : 0;
    }
}
