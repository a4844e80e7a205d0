package dev.headgate.internal.engine;

import dev.headgate.internal.share.Census;
import dev.headgate.internal.share.Ticket;
import dev.headgate.internal.share.Verdict;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Window;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Decides who gives way while one key's limit is short, for {@code priority} and {@code fairBy} alike. It admits nothing
 * past the rule's limit: it sheds a request that would fit, if that would take room which others need more.
 *
 * <p>A request leaves a {@link Reserve} for all higher classes. One of a heavy flow leaves it for the light flows of its
 * own class too, and the further it is past its part, the more it leaves for heavy flows that lack theirs. In a fleet
 * the nodes tell each other their demand, so that all work out the same {@link Allotment}, and each holds its due.
 *
 * <p>Whoever holds the counter's lock may call it. It has a lock of its own, since it outlives an idle key's counter.
 */
final class Division {
    private static final int SHORT_FOR_SPANS = 4;
    private static final long LONGEST_ALLOTMENT_NANOS = 1_000_000_000;

    /** In a fleet, a light request may wait for this part of a window, so that not every node keeps room idle for it. */
    private static final int GRACE_PART = 8;

    private final Flows flows;
    private final Window window;
    private final @Nullable Seat seat;

    /** Under a rate, what has been refused. With the usage, it tells whether the limit would be full. */
    private final Counter refused;

    /** The same for permits, as if they had been held for the usual time. */
    private double refusedPermits;

    private long refusedAt;
    private Limiter limiter;
    private Counter counter;
    private Allotment allotment;
    private long allottedAt = Long.MIN_VALUE / 2;
    private int arrivalsSince;
    private boolean stale = true;
    private boolean ended;
    private long shortUntil = Long.MIN_VALUE;
    private long lastAt;
    private long caughtUpAt = Long.MIN_VALUE;
    private long turn;
    private int cost = 1;

    Division(Charge charge, @Nullable Census census, AtomicInteger flowsOfRule, long now) {
        this.limiter = charge.limiter;
        this.counter = charge.counter;
        this.window = limiter.window;
        this.flows = new Flows(window, flowsOfRule, now);
        this.seat = census == null ? null : new Seat(census);
        this.refused = counter.blank();
        this.allotment = new Allotment(List.of(), new double[Levels.CLASSES], List.of());
        this.lastAt = now;
    }

    /** Returns what becomes of a request that finds others queued. A light one need not join them where it can wait for a top-up instead. */
    synchronized Verdict judgeBehindOthers(RankedCharge charge, long now, @Nullable Ticket ticket) {
        Flow flow = enrol(charge, now);
        charge.flow = flow;
        boolean seated = seat != null && seat.isShort(counter, now);
        if (seated && flow.light && canWait()) {
            return judge(charge, limiter.shares.check(counter, cost, now, ticket), now, ticket);
        }
        noteShortage(true, now);
        allotIfStale(counter.limit(), now);
        charge.shed = seated;
        return Verdict.FULL;
    }

    private void noteShortage(boolean full, long now) {
        if (full) {
            stale |= now >= shortUntil;
            shortUntil = now + SHORT_FOR_SPANS * flows.spanNanos();
        }
    }

    /** Allotting takes a look at each flow, so it waits for as many requests. */
    private void allotIfStale(int room, long now) {
        if (stale
                || now - allottedAt > LONGEST_ALLOTMENT_NANOS
                || arrivalsSince > flows.all().size() + room / 16) {
            allot(now);
        }
    }

    /** Whether a light request that finds no room can wait for the fleet's. */
    private boolean canWait() {
        return seat != null && seat.holdsDue() && seat.census.outwaits(flows.lastsNanos());
    }

    private Flow enrol(RankedCharge charge, long now) {
        limiter = charge.limiter;
        counter = charge.counter;
        cost = charge.cost;
        if (window.adapts() && lastAt < shortUntil && now - lastAt > flows.lastsNanos() && now > caughtUpAt) {
            expectPileUp(now - lastAt, now);
        }
        lastAt = now;
        stale |= flows.advance(now);
        return flows.of(charge.id, counter, now);
    }

    /**
     * Under overload, a silence longer than a call is a pause of the process, and what was sent in it now arrives at once.
     * Who goes first is settled here, before the pause distorts the measures.
     */
    private void expectPileUp(long silenceNanos, long now) {
        long pauseNanos = Math.min(silenceNanos, flows.spanNanos());
        caughtUpAt = now + 2 * pauseNanos;
        for (Flow flow : flows.all()) {
            boolean first = flow.light && allotment.hasHeavyFrom(flow.rank());
            flow.pileUp = first ? 2 * flow.arrivals.mean() * pauseNanos / flows.spanNanos() : 0;
        }
    }

    /** Returns what becomes of a request, given the verdict of the rule's limit. */
    synchronized Verdict judge(RankedCharge charge, Verdict verdict, long now, @Nullable Ticket ticket) {
        Flow flow = enrol(charge, now);
        charge.flow = flow;
        int alone = seat == null ? counter.limit() : seat.census.roomAlone(counter, cost);
        noteShortage(wouldBeFull(alone, now), now);
        boolean seated = seat != null && seat.isShort(counter, now);
        boolean isShort = seated || now < shortUntil;
        if (!isShort && verdict.admits() && counter.used() < alone / 2) {
            return verdict;
        }
        allotIfStale(alone, now);
        double over = flow.used(now) + cost - flow.part;
        boolean light = flow.light && over < cost && flow.demand < counter.limit();
        boolean fits = verdict.admits() || verdict == Verdict.WAIT;
        boolean waitsInstead = !fits && light && seat != null && seat.census.mayWait(counter, ticket, now);
        if (!fits && !waitsInstead && !window.adapts() && (light || !seated)) {
            return verdict;
        }
        if (window.adapts()) {
            charge.shed = fits && isShort && counter.used() > 0 && givesWay(flow, light, over, alone, now);
            return charge.shed ? Verdict.OVERLOADED : fits ? verdict : overdraws(charge, flow, light, verdict, now);
        }
        if (seated && seat != null) {
            charge.shed = seat.paces(flow, light, allotment.levels.of(flow.rank()), flows.lastsNanos(flow), now)
                    || (seat.holdsDue() && !light && !verdict.admits())
                    || (seat.holdsDue() && givesWay(flow, light, over, seat.room(counter, light, now), now));
        } else if (isShort) {
            charge.shed = fits && givesWay(flow, light, over, alone, now);
        } else {
            charge.shed = fits && takesWhatIsForeseen(flow, alone, now);
        }
        return charge.shed ? Verdict.OVERLOADED : waitsInstead ? Verdict.WAIT : verdict;
    }

    /**
     * An adaptive limit is an estimate, and holding permits idle would mislead it. So a request borrows the permit of one
     * that should have given way to it, and the next release repays that.
     */
    private Verdict overdraws(Charge charge, Flow flow, boolean light, Verdict verdict, long now) {
        long after = (long) counter.used() + cost;
        // Its usual load fits, though the estimate dips while the controller probes.
        boolean byChance = (light && allotment.hasHeavyFrom(flow.rank()))
                || (flow.demand <= counter.limit() + cost && allotment.hasHeavyFrom(flow.rank() + 1));
        long lower = flows.heldBelow(flow.rank());
        boolean owed = (lower > 0 && after - lower <= Math.max(lower, counter.limit()))
                || (byChance && after <= 2L * (counter.limit() + 2L * cost))
                || (now < caughtUpAt && flow.used(now) < flow.pileUp);
        // A limit of 0 is no estimate: the service is down, and gets only probes.
        return owed && counter.limit() > 0 && after <= charge.allowance.capacity() ? Verdict.ADMIT : verdict;
    }

    private boolean givesWay(Flow flow, boolean light, double over, int room, long now) {
        boolean canWait = canWait();
        long grace = Math.max(limiter.queueNanos / 2, canWait ? window.nanos() / GRACE_PART : 0);
        if (counter.used() == 0 || limiter.queueNanos >= 2 * flows.lastsNanos(flow) || (light && canWait)) {
            return false; // nobody is served, or those who go before it can wait
        }
        if (window.adapts() && flow.part == 0) {
            return true;
        }
        // The square lets chance even out between heavy flows, and still holds room for one that comes in bursts.
        double forHeavy = over <= 0 ? 0 : Math.min(allotment.lacking[flow.rank()], over * over / cost);
        double most = (double) room - cost - Math.floor(forHeavy);
        Reserve reserve = (light ? allotment.beforeLight : allotment.beforeHeavy)[flow.rank()];
        if (window.hasRate()) {
            return (!light && counter.used() > most)
                    || !reserve.isLeft(counter, light ? most + spare(room) : most, grace, now);
        }
        return counter.used() + (window.adapts() ? 0 : reserve.permits(room)) > most + (light ? spare(room) : 0);
    }

    /** A light request that the node's share does not cover may still get a top-up. */
    private int spare(int room) {
        return Math.max(0, counter.used() + cost - room);
    }

    /** The first window of an overload: the limit is not full yet, but would be for those who come at an even pace. */
    private boolean takesWhatIsForeseen(Flow flow, int room, long now) {
        return window.hasRate()
                && flow.demand > room / 4.0
                && !allotment.foreseen[flow.rank()].isLeft(counter, room - cost, limiter.queueNanos / 2, now);
    }

    private boolean wouldBeFull(int room, long now) {
        if (window.hasRate()) {
            refused.limit(room);
            refused.advance(now, room);
            return (long) counter.used() + refused.used() + cost > room;
        }
        refusedPermits *= Math.exp(Math.min(0, refusedAt - now) / flows.lastsNanos());
        refusedAt = now;
        return counter.used() + Math.floor(refusedPermits) + cost > room;
    }

    private void allot(long now) {
        int limit = seat == null || seat.isShort(counter, now) ? counter.limit() : seat.census.roomAlone(counter, cost);
        allotment = new Allotment(flows.all(), flows.measure(now), seat == null ? List.of() : seat.others(now));
        allotment.divide(limit, seat == null ? 0 : seat.margin(now), window.hasRate() ? flows.perSpan() : 0, now);
        boolean wholeSpans = window.hasRate() && flows.spanNanos() == window.nanos();
        int room = seat != null && seat.isShort(counter, now) ? (int) allotment.due() : limit;
        Reserve.Bursts bursts =
                canWait() ? Reserve.Bursts.WAIT : wholeSpans ? Reserve.Bursts.UP_TO_PEAK : Reserve.Bursts.ANY_TIME;
        allotment.reserve(limiter, room, cost, bursts, wholeSpans ? window.nanos() : 0, now);
        allottedAt = now;
        arrivalsSince = 0;
        stale = false;
    }

    synchronized void arrive(Flow flow, int amount, long now) {
        flows.arrive(flow, amount, now);
        arrivalsSince++;
    }

    synchronized void admit(Flow flow, int amount, long now) {
        flows.admit(flow, amount, now);
        turn = Math.max(turn, flow.turn);
        flow.turn = turn + amount;
        flow.credit = Math.max(-amount, flow.credit - amount);
    }

    /** Counts work that is done, or what a request has turned out to cost on top. */
    synchronized void record(Flow.Id id, int amount, Counter locked, long now) {
        stale |= flows.advance(now);
        lastAt = now;
        Flow flow = flows.of(id, locked, now);
        arrive(flow, amount, now);
        admit(flow, amount, now);
    }

    synchronized void refund(Flow flow, int amount, long stamp, long now) {
        flows.refund(flow, amount, stamp, now);
    }

    /** Notes a refusal, and returns for how long a request of this flow is likely to be shed. */
    synchronized long refuse(Flow flow, int amount, boolean again, long now) {
        if (!window.hasRate()) {
            refusedPermits += again ? 0 : amount;
            return 0;
        }
        refused.advance(now, refused.limit());
        refused.add(again ? 0 : Math.max(0, Math.min(amount, refused.limit() - refused.used())), now);
        long own = flow.part < amount ? window.nanos() : flow.usage.nanosUntilAtMost((int) flow.part - amount, now);
        return Math.min(window.nanos(), Math.max(own, window.nanos() / Arrivals.TICKS));
    }

    synchronized Counter counter() {
        return counter;
    }

    /** Returns what to tell the other nodes, or null if the key is too quiet for that. Needs the counter's lock. */
    synchronized Census.@Nullable Row row(Counter locked, long now) {
        stale |= flows.advance(now);
        if (seat == null || !seat.matters(locked, flows.recent(), now)) {
            return null;
        }
        allot(now);
        return seat.row(allotment, flows.recent(), flows.lastsNanos());
    }

    /** Takes what the other nodes have told, and has this node hold its due. Needs the counter's lock. */
    synchronized void hear(Counter locked, List<Census.Row> others, long now) {
        if (seat != null && !ended) {
            flows.advance(now);
            seat.hear(others, flows.recent(), locked.limit(), flows.spanNanos(), now);
            allot(now);
            seat.hold(locked, allotment, cost, now);
        }
    }

    /** Ends and returns true, if no request has come for as long as they are remembered. */
    synchronized boolean endIfIdle(long now) {
        boolean idle = now - lastAt > 2 * SHORT_FOR_SPANS * flows.spanNanos()
                && (window.hasRate() || counter.used() == 0 || now - lastAt > window.nanos())
                && (seat == null || !seat.holdsDue());
        if (idle) {
            end();
        }
        return idle;
    }

    /** Lets go of its flows and its due. */
    synchronized void end() {
        ended = true;
        flows.clear();
        if (seat != null) {
            seat.release(counter);
        }
    }
}
