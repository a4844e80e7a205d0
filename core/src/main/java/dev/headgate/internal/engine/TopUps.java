package dev.headgate.internal.engine;

import dev.headgate.internal.share.Ticket;
import dev.headgate.internal.share.Verdict;
import dev.headgate.internal.window.Counter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The top-ups that one request waits for. All of its rules ask at once, so their waits do not add up. */
final class TopUps {
    private static final class TopUp {
        final Charge charge;
        final Ticket ticket;

        @Nullable
        Counter enteredAt;

        TopUp(Charge charge, Ticket ticket) {
            this.charge = charge;
            this.ticket = ticket;
        }
    }

    private final List<TopUp> parts = new ArrayList<>(2);
    private final Lines lines;
    private final long endsAt;
    private boolean waiting;
    private long since;

    @SuppressWarnings("ReferenceEquality")
    TopUps(Waiter waiter, Charge head, Charge obstacle, long endsAt) {
        this.lines = head.limiter.lines;
        this.endsAt = endsAt;
        for (Charge charge = head; charge != null; charge = charge.next) {
            boolean refused = charge == obstacle && charge.verdict != Verdict.WAIT;
            parts.add(new TopUp(charge, new Ticket(charge.cost, refused, waiter::step)));
        }
    }

    @SuppressWarnings("ReferenceEquality")
    @Nullable
    Ticket ticket(Charge charge) {
        for (TopUp part : parts) {
            if (part.charge == charge) {
                return part.ticket;
            }
        }
        return null;
    }

    /** Before an attempt: tells each rule how long the request could wait, unless it is waiting already. */
    void prepare(long now) {
        if (!waiting) {
            since = now;
            for (TopUp part : parts) {
                part.ticket.allow(now, Math.min(endsAt, now + part.charge.limiter.shares.patienceNanos()));
            }
        }
    }

    /** Asks under each rule that says to wait. Returns false if the node has no room for another such request. */
    boolean ask(long now) {
        if (!waiting && !lines.beginTopUp()) {
            return false;
        }
        waiting = true;
        for (TopUp part : parts) {
            Counter counter = part.charge.counter;
            if (part.charge.verdict == Verdict.WAIT && !part.charge.limiter.shadow && !counter.equals(part.enteredAt)) {
                leave(part, now);
                part.enteredAt = counter;
                part.charge.limiter.tally.add(Tally.Event.WAITED);
                counter.lock();
                try {
                    part.charge.limiter.shares.enter(counter, part.ticket, now);
                } finally {
                    counter.unlock();
                }
            }
        }
        return true;
    }

    /** Returns when the first of the rules that say to wait runs out of time. */
    long deadline() {
        long first = Long.MAX_VALUE;
        for (TopUp part : parts) {
            if (part.enteredAt != null && part.charge.verdict == Verdict.WAIT) {
                first = Math.min(first, part.ticket.deadline());
            }
        }
        return first;
    }

    void end() {
        if (waiting) {
            waiting = false;
            long now = parts.get(0).charge.limiter.clock.nanos();
            parts.forEach(part -> leave(part, now));
            lines.endTopUp(now - since);
        }
    }

    private static void leave(TopUp part, long now) {
        Counter counter = part.enteredAt;
        if (counter != null) {
            part.enteredAt = null;
            counter.lock();
            try {
                part.charge.limiter.shares.leave(counter, part.ticket, now);
            } finally {
                counter.unlock();
            }
        }
    }
}
