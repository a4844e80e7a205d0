package dev.headgate.engine;

import dev.headgate.decision.Decision;
import dev.headgate.share.Verdict;
import dev.headgate.time.Clock;
import dev.headgate.window.Counter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A request that waits for a top-up or in a queue. It holds no thread and no charge: it attempts its admission
 * again whenever something has changed, and once more at its deadline.
 */
final class Waiter {
    /** In place of a longest wait: each rule's own {@code queue} applies. */
    static final long AS_RULED = -1;
    /** How often the first in line looks, when the time of the next permit is not known. */
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** Timers cannot be cancelled, so a longer one would hold on to a request that has long had its answer. */
    private static final long LONGEST_SLEEP_NANOS = TimeUnit.SECONDS.toNanos(5);

    private record Ticket(Charge charge, Counter counter) {}

    private final ReentrantLock lock = new ReentrantLock();
    private final CompletableFuture<Decision> result = new CompletableFuture<>();
    private final List<Ticket> tickets = new ArrayList<>();
    private final Charge head;
    private final Clock clock;
    private final long waitNanos;
    private final long startedAt;
    private Charge obstacle;
    private @Nullable Ticket place;
    private long topUpDeadline;
    private volatile long wakeAt = Long.MAX_VALUE;

    private Waiter(Charge head, Charge obstacle, long waitNanos) {
        this.head = head;
        this.obstacle = obstacle;
        this.clock = head.limiter.clock;
        this.waitNanos = waitNanos;
        this.startedAt = clock.nanos();
    }

    /** Decides a chain of charges, and blocks if a rule or {@code waitNanos} calls for waiting. */
    static Decision decide(Charge head, long now, long waitNanos) {
        Charge obstacle = Admission.attempt(head, now);
        if (obstacle == null) {
            return head;
        }
        return mayWait(obstacle, waitNanos)
                ? new Waiter(head, obstacle, waitNanos).await()
                : Admission.refuse(obstacle);
    }

    /** Decides a chain of charges without blocking. Cancelling the result gives up the wait. */
    static CompletableFuture<Decision> decideAsync(Charge head, long now, long waitNanos) {
        Charge obstacle = Admission.attempt(head, now);
        if (obstacle == null || !mayWait(obstacle, waitNanos)) {
            return CompletableFuture.completedFuture(obstacle == null ? head : Admission.refuse(obstacle));
        }
        return new Waiter(head, obstacle, waitNanos).start();
    }

    static boolean mayWait(Charge obstacle, long waitNanos) {
        return obstacle.verdict == Verdict.WAIT || longestWait(obstacle, waitNanos) > 0;
    }

    private static long longestWait(Charge obstacle, long waitNanos) {
        if (obstacle.banned
                || obstacle.verdict == Verdict.UNAVAILABLE
                || obstacle.cost > obstacle.allowance.capacity()) {
            return 0;
        }
        return waitNanos == AS_RULED ? obstacle.limiter.queueNanos : waitNanos;
    }

    private CompletableFuture<Decision> start() {
        CompletableFuture<Decision> outer = new CompletableFuture<>();
        var unused = result.thenAccept(decision -> clock.callBack(() -> {
            if (!outer.complete(decision)) {
                decision.refund();
            }
        }));
        var unusedToo = outer.whenComplete((decision, error) -> giveUp());
        step();
        return outer;
    }

    /** Keeps its own time, so that a busy timer thread cannot stretch the wait. */
    private Decision await() {
        step();
        while (!result.isDone()) {
            try {
                return result.get(Math.max(100_000, wakeAt - clock.nanos()), TimeUnit.NANOSECONDS);
            } catch (TimeoutException e) {
                step();
            } catch (InterruptedException e) {
                giveUp();
                Thread.currentThread().interrupt();
            } catch (ExecutionException e) {
                throw new IllegalStateException(e);
            }
        }
        return result.join();
    }

    /** Ends the wait with a rejection, unless it has ended. */
    void giveUp() {
        lock.lock();
        try {
            if (!result.isDone()) {
                finish(Admission.dismiss(obstacle, POLL_NANOS));
            }
        } finally {
            lock.unlock();
        }
    }

    void step() {
        lock.lock();
        try {
            boolean again = !result.isDone();
            while (again) {
                again = attempt();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether to attempt again at once. */
    private boolean attempt() {
        long now = clock.nanos();
        if (place != null) {
            place.charge.first = head.limiter.lines.isFirst(place.counter, this);
        }
        Charge blocked = Admission.attempt(head, now);
        if (blocked == null) {
            finish(head);
            return false;
        }
        obstacle = blocked;
        return blocked.verdict == Verdict.WAIT ? awaitTopUp(blocked, now) : awaitTurn(blocked, now);
    }

    private boolean awaitTopUp(Charge blocked, long now) {
        Counter counter = blocked.counter;
        Ticket ticket = new Ticket(blocked, counter);
        boolean asking = !tickets.contains(ticket);
        if (asking) {
            tickets.add(ticket);
            topUpDeadline = now + blocked.limiter.shares.patienceNanos();
        } else if (now >= topUpDeadline) {
            blocked.impatient = true;
            return true;
        }
        CompletableFuture<Void> answer;
        counter.lock();
        try {
            if (asking) {
                blocked.limiter.shares.waiting(counter, blocked.cost);
            }
            answer = blocked.limiter.shares.topUp(counter);
        } finally {
            counter.unlock();
        }
        wakeBy(topUpDeadline, now);
        var unused = answer.thenRun(this::step);
        return false;
    }

    private boolean awaitTurn(Charge blocked, long now) {
        returnTickets();
        blocked.impatient = false;
        long deadline = startedAt + longestWait(blocked, waitNanos);
        boolean timeKnown = !blocked.limiter.holdsPermits && blocked.verdict == Verdict.FULL;
        if (now >= deadline || (timeKnown && blocked.nanos > deadline - now && !blocked.limiter.refunds)) {
            finish(Admission.refuse(blocked));
            return false;
        }
        Ticket wanted = new Ticket(blocked, blocked.counter);
        if (!wanted.equals(place)) {
            leaveLine();
            if (!head.limiter.lines.join(blocked.counter, this)) {
                finish(Admission.dismiss(blocked, POLL_NANOS));
                return false;
            }
            place = wanted;
            return true;
        }
        if (head.limiter.lines.closed()) {
            finish(Admission.dismiss(blocked, POLL_NANOS));
            return false;
        }
        long next = timeKnown ? blocked.nanos : Math.min(blocked.nanos, POLL_NANOS);
        wakeBy(blocked.first ? Math.min(deadline, now + next) : deadline, now);
        return false;
    }

    private void wakeBy(long latest, long now) {
        long time = Math.min(latest, now + LONGEST_SLEEP_NANOS);
        if (time < wakeAt || wakeAt <= now) {
            wakeAt = time;
            clock.schedule(time - now, this::step);
        }
    }

    private void finish(Decision decision) {
        returnTickets();
        leaveLine();
        result.complete(decision);
    }

    private void returnTickets() {
        for (Ticket ticket : tickets) {
            ticket.counter.lock();
            try {
                ticket.charge.limiter.shares.waiting(ticket.counter, -ticket.charge.cost);
            } finally {
                ticket.counter.unlock();
            }
        }
        tickets.clear();
    }

    private void leaveLine() {
        if (place != null) {
            place.charge.first = false;
            head.limiter.lines.leave(place.counter, this);
            place = null;
        }
    }
}
