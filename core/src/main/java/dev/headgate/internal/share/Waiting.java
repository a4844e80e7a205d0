package dev.headgate.internal.share;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The requests that wait for a top-up of one key, in order. Part of a {@link Claim}. */
final class Waiting {

    /** For the many keys that never have any. It stays empty. */
    static final Waiting NOBODY = new Waiting();

    private final Set<Ticket> tickets = new LinkedHashSet<>();
    private long cost;
    private long lookAt = Long.MIN_VALUE;
    private boolean lookingSoon;

    @SuppressWarnings("ReferenceEquality")
    Waiting plus(Ticket ticket) {
        Waiting own = this == NOBODY ? new Waiting() : this;
        own.cost += own.tickets.add(ticket) ? ticket.cost() : 0;
        ticket.waits(true);
        return own;
    }

    boolean remove(@Nullable Ticket ticket) {
        if (ticket == null || !tickets.remove(ticket)) {
            return false;
        }
        cost -= ticket.cost();
        ticket.waits(false);
        return true;
    }

    boolean isEmpty() {
        return tickets.isEmpty();
    }

    long cost() {
        return cost;
    }

    boolean isFirst(@Nullable Ticket ticket) {
        return isEmpty() || tickets.iterator().next().equals(ticket);
    }

    boolean pressing(long now) {
        if (isEmpty()) {
            return false;
        }
        Ticket first = tickets.iterator().next();
        return 3 * (now - first.since()) > first.deadline() - first.since();
    }

    long nanosWaited(long now) {
        return isEmpty() ? 0 : now - tickets.iterator().next().since();
    }

    int firstCost() {
        return tickets.iterator().next().cost();
    }

    int size() {
        return tickets.size();
    }

    /** Returns the requests in order, to be looked at now. */
    List<Ticket> look() {
        lookingSoon = false;
        return List.copyOf(tickets);
    }

    /** Returns whether a timer is needed to have the requests looked at by that time. */
    boolean dueBy(long time, long now) {
        if (isEmpty() || lookingSoon || (lookAt > now && lookAt <= time)) {
            return false;
        }
        lookingSoon = time <= now;
        lookAt = lookingSoon ? lookAt : time;
        return true;
    }
}
