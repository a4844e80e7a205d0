package dev.headgate.internal.engine;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.internal.share.Ticket;
import dev.headgate.internal.share.Verdict;
import dev.headgate.internal.window.Counter;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A request that waits for its limit, for the master or in a queue. It holds no thread and no charge: it attempts its admission
 * again whenever something has changed, and once more at its deadline. As a decision it stands for the one to come, and allows nothing.
 */
public final class Waiter implements Decision {
    /** How often the first in line looks, when the time of the next permit is not known. */
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** Timers cannot be cancelled, so a longer one would hold on to a request that has long had its answer. */
    private static final long LONGEST_SLEEP_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** The order of a queue whose rule ranks requests. */
    static final Comparator<Waiter> ORDER = Comparator.comparing(waiter -> waiter.queuedFor, RankedCharge.QUEUE_ORDER);

    private record Turn(Charge charge, Counter counter) {}

    private final ReentrantLock lock = new ReentrantLock();
    private final CompletableFuture<Decision> result = new CompletableFuture<>();
    private final Charge head;
    private final Clock clock;
    private final Lines lines;
    private final Patience patience;
    private final long startedAt;
    private final TopUps topUps;
    private final Consumer<Decision> trace;
    private Charge obstacle;
    private List<Charge> followers;
    private volatile Charge queuedFor;
    private @Nullable Turn place;
    private @Nullable CompletableFuture<?> figures;
    private volatile @Nullable NewKeys newKeys;
    private volatile long wakeAt = Long.MAX_VALUE;

    private Waiter(Charge head, Charge obstacle, Patience patience) {
        this.head = head;
        this.obstacle = obstacle;
        this.queuedFor = obstacle;
        this.followers = LookedUp.followers(head);
        this.clock = head.limiter.clock;
        this.lines = head.limiter.lines;
        this.patience = patience;
        this.trace = head.limiter.tally.told.trace();
        this.startedAt = clock.nanos();
        this.topUps = new TopUps(this, head, obstacle, startedAt + patience.longestNanos());
    }

    /** Decides a chain of charges, or returns the waiter that will. */
    static Decision decide(Charge head, long now, Patience patience) {
        Charge obstacle = Admission.attempt(head, now, null);
        if (obstacle == null) {
            return head;
        }
        return patience.waitsAt(obstacle)
                ? new Waiter(head, obstacle, patience).begin()
                : Refusals.refuse(obstacle, patience);
    }

    /** The same for a caller that may have named a cost of 0. It wants to know what is left, so the master is asked first. Before that, keys that are new are looked up. */
    static Decision inquire(Charge head, long now, Patience patience) {
        Charge unknown = NewKeys.first(head);
        if (unknown != null) {
            unknown.verdict = Verdict.WAIT;
            Waiter waiter = new Waiter(head, unknown, patience);
            var keys = new NewKeys(head);
            waiter.newKeys = keys;
            var _ = keys.settled.whenComplete((known, failure) -> waiter.step());
            return waiter.begin();
        }
        for (Charge charge = head; charge != null; charge = charge.next) {
            if (inquires(charge)) {
                Waiter waiter = new Waiter(head, charge, patience);
                waiter.askFigures();
                return waiter.begin();
            }
        }
        return decide(head, now, patience);
    }

    private static boolean inquires(Charge charge) {
        return charge.cost == 0 && charge.limiter.shares.patienceNanos() > 0;
    }

    private void askFigures() {
        for (Charge charge = head; charge != null; charge = charge.next) {
            if (inquires(charge)) {
                obstacle = figures == null ? charge : obstacle;
                CompletableFuture<?> figure = charge.limiter.shares.inquire(charge.counter);
                figures = figures == null ? figure : CompletableFuture.allOf(figures, figure);
            }
        }
        if (figures != null) {
            var _ = figures.whenComplete((known, failure) -> step());
        }
    }

    /** Blocks until an attempt is decided. An interrupt ends the wait with a refusal, and stays set. */
    public static Decision await(Decision attempt) {
        return attempt instanceof Waiter waiter ? waiter.block() : attempt;
    }

    /** The same on a container's thread, of which only so many may block. A virtual thread is nobody's loss. */
    public static Decision awaitPooled(Decision attempt) {
        if (!(attempt instanceof Waiter waiter) || Thread.currentThread().isVirtual()) {
            return await(attempt);
        }
        // Anyone can make up keys, so all that are new count as one.
        Object key = waiter.newKeys != null ? NewKeys.class : waiter.obstacle.counter;
        waiter.lines.threads.enter(key, waiter, waiter.place != null);
        try {
            return waiter.block();
        } finally {
            waiter.lines.threads.leave(key, waiter);
        }
    }

    /** Completes when an attempt is decided, and never on the limiter's own thread. Cancelling gives up the wait. */
    public static CompletableFuture<Decision> future(Decision attempt) {
        if (!(attempt instanceof Waiter waiter)) {
            return CompletableFuture.completedFuture(attempt);
        }
        CompletableFuture<Decision> outer = new CompletableFuture<>();
        var _ = waiter.result.thenAccept(decision -> waiter.clock.callBack(() -> {
            if (!outer.complete(decision)) {
                decision.refund();
            }
        }));
        var _ = outer.whenComplete((_, _) -> waiter.giveUp());
        return outer;
    }

    @Override
    public Outcome outcome() {
        return Outcome.UNAVAILABLE;
    }

    @Override
    public int size() {
        return 0;
    }

    @Override
    public Rule rule(int index) {
        return head.rule(index);
    }

    /** Keeps its own time, so that a busy timer thread cannot stretch the wait. */
    private Decision block() {
        long began = System.nanoTime();
        while (!result.isDone()) {
            sleep();
            // A test's clock may stand still, and the calls that it waits for may be this very thread's.
            if (System.nanoTime() - began > Unsettled.WAIT_NANOS && clock.nanos() == startedAt) {
                stopDoubting();
            }
        }
        return result.join();
    }

    private void stopDoubting() {
        lock.lock();
        try {
            if (!result.isDone() && obstacle.awaitsOthers() && patience.inQueue(obstacle) <= Unsettled.WAIT_NANOS) {
                finish(Refusals.refuse(obstacle, patience, trace));
            }
        } finally {
            lock.unlock();
        }
    }

    private void sleep() {
        try {
            result.get(Math.max(100_000, wakeAt - clock.nanos()), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            step();
        } catch (InterruptedException e) {
            giveUp();
            Thread.currentThread().interrupt();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    private Decision begin() {
        step();
        return result.getNow(this);
    }

    @Nullable
    Ticket ticket(Charge charge) {
        return topUps.ticket(charge);
    }

    boolean isRanked() {
        return queuedFor instanceof RankedCharge;
    }

    /** Ends the wait with a rejection, unless it has ended. */
    void giveUp() {
        end(false);
    }

    /** The same, because this node has no room for more who wait. */
    void shed() {
        end(true);
    }

    private void end(boolean shed) {
        lock.lock();
        try {
            if (!result.isDone()) {
                finish(Refusals.dismiss(obstacle, shed, POLL_NANOS, trace));
            }
        } finally {
            lock.unlock();
        }
    }

    void step() {
        lock.lock();
        try {
            boolean queued = place != null;
            boolean again = !result.isDone();
            while (again) {
                again = attempt();
            }
            // A ranked line changes its order as tenants turn heavy, and only its first keeps time.
            if (queued && place != null && !place.charge.first && isRanked()) {
                lines.wake(place.counter);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether to attempt again at once. */
    private boolean attempt() {
        long now = clock.nanos();
        NewKeys keys = newKeys;
        if (keys != null) {
            return awaitKeys(keys, now);
        }
        if (figures != null && !figures.isDone()) {
            long deadline = startedAt + Math.min(patience.longestNanos(), obstacle.limiter.shares.patienceNanos());
            if (now < deadline) {
                wakeBy(deadline, now);
                return false;
            }
        }
        if (place != null) {
            place.charge.first = lines.isFirst(place.counter, this);
        }
        followers.forEach(LookedUp::follow);
        topUps.prepare(now);
        Charge blocked = Admission.attempt(head, now, this);
        if (blocked == null) {
            finish(head);
            return false;
        }
        obstacle = blocked;
        if (blocked.verdict != Verdict.WAIT) {
            topUps.end();
            return awaitTurn(blocked, now);
        }
        if (topUps.ask(now)) {
            wakeBy(topUps.deadline(), now);
        } else {
            shed();
        }
        return false;
    }

    private boolean awaitKeys(NewKeys keys, long now) {
        long deadline = startedAt + Math.min(patience.longestNanos(), LookedUp.WAIT.toNanos());
        if (!keys.settled.isDone() && now < deadline) {
            wakeBy(deadline, now);
            return false;
        }
        Charge unknown = keys.resolve();
        if (unknown != null) {
            obstacle = unknown;
            shed();
        } else {
            newKeys = null;
            keys.end();
            followers = LookedUp.followers(head);
            askFigures();
        }
        return !result.isDone();
    }

    private boolean awaitTurn(Charge blocked, long now) {
        long deadline = startedAt + patience.inQueue(blocked);
        boolean timeKnown = !blocked.inDoubt()
                && blocked.verdict == Verdict.FULL
                && blocked.limiter.window.certainNanos(blocked.nanos) > 0;
        if (now >= deadline || (timeKnown && blocked.nanos > deadline - now && !blocked.limiter.refunds)) {
            if (now - startedAt >= Unsettled.WAIT_NANOS) {
                Unsettled.waited(blocked);
            }
            finish(Refusals.refuse(blocked, patience, trace));
            return false;
        }
        Turn wanted = new Turn(blocked, blocked.counter);
        if (!wanted.equals(place)) {
            leaveLine();
            queuedFor = blocked;
            if (!lines.join(blocked.counter, this)) {
                giveUp();
                return false;
            }
            place = wanted;
            if (blocked.inDoubt()) {
                var _ = blocked.limiter.shares.inquire(blocked.counter);
            }
            return true;
        }
        if (lines.closed()) {
            giveUp();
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
        topUps.end();
        leaveLine();
        result.complete(decision);
        NewKeys keys = newKeys;
        if (keys != null) {
            keys.end();
        }
    }

    /**
     * One who was first stays ahead of that line while it waits in another. Otherwise each would send it back to the
     * other, and all who wait would go round for as long as one of the two limits is full.
     */
    private void leaveLine() {
        if (place != null) {
            lines.leave(place.counter, this);
            place = null;
        }
    }
}
