package dev.headgate.internal.engine;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The rules of one endpoint, cheapest first. A request is charged to all of them or to none, and a rejection runs
 * none of the application's code further down.
 *
 * @param <R> the type of request
 */
public final class Chain<R> {
    private final Link<R>[] steps;
    private final Clock clock;
    private final boolean recentTime;
    private final boolean queues;
    private final long patienceNanos;
    private final Sampler timing;
    private final @Nullable LongAdder jointTally;

    @SuppressWarnings("unchecked")
    Chain(List<Link<R>> steps, Clock clock, @Nullable LongAdder jointTally) {
        this.steps = (Link<R>[]) steps.stream().sorted(Link.ORDER).toArray(Link<?>[]::new);
        this.clock = clock;
        this.jointTally = jointTally;
        this.recentTime = steps.stream().allMatch(step -> step.limiter.recentTime());
        this.queues = steps.stream().anyMatch(step -> step.limiter.queueNanos > 0);
        this.patienceNanos = steps.stream()
                .mapToLong(step -> step.limiter.shares.patienceNanos())
                .max()
                .orElse(0);
        // Waiting in line is not deciding, so such a plan gets a tap that nobody opens.
        this.timing = queues || steps.isEmpty() ? new Sampler() : this.steps[0].limiter.tally.timing;
    }

    /** Decides a request. Blocks only for a top-up or in a queue. */
    public Decision decide(R request) {
        return decide(request, Patience.AS_RULED);
    }

    /** The same on a container's thread, of which only so many may block. */
    public Decision decidePooled(R request) {
        return decide(request, Patience.OF_A_CONTAINER);
    }

    private Decision decide(R request, Patience patience) {
        long start = timing.start();
        Decision prepared = prepare(request);
        Decision decision = prepared instanceof Charge head ? Waiter.decide(head, now(), patience) : prepared;
        timing.stop(start);
        return decision;
    }

    /** Decides a request without blocking; reads it only on this thread. Cancelling gives up the wait. */
    public CompletableFuture<Decision> decideAsync(R request) {
        long start = timing.start();
        Decision prepared = prepare(request);
        CompletableFuture<Decision> decision = prepared instanceof Charge head
                ? Waiter.decideAsync(head, now(), Patience.AS_RULED)
                : CompletableFuture.completedFuture(prepared);
        timing.stop(start);
        return decision;
    }

    private Decision prepare(R request) {
        Charge head = null;
        Charge last = null;
        boolean whole = true;
        for (Link<R> step : steps) {
            if (last != null && Admission.refusedEarly(last) && !Waiter.mayWait(last, Patience.AS_RULED)) {
                return Admission.refuse(longest(last, step, request));
            }
            Decision prepared = step.prepare(request);
            if (prepared instanceof Charge charge) {
                if (last == null) {
                    head = charge;
                } else {
                    last.next = charge;
                }
                last = charge;
            } else if (!prepared.allowed()) {
                return prepared;
            } else {
                whole = false;
            }
        }
        if (head == null) {
            return Unlimited.ALLOWED;
        }
        head.jointTally = whole ? jointTally : null;
        return head;
    }

    /** Of several spent rules, the one that keeps the request out for longest tells the true time to retry. */
    @SuppressWarnings("ReferenceEquality")
    private Charge longest(Charge obstacle, Link<R> next, R request) {
        if (obstacle.limiter.banNanos > 0 && !obstacle.banned) {
            return obstacle; // the breach must still earn its ban
        }
        int from = 0;
        while (steps[from] != next) {
            from++;
        }
        return Objects.requireNonNullElse(spentBeyond(obstacle.nanos, from, request), obstacle);
    }

    /** Returns another plan's decision; or, if it is a rejection, that of a spent rule here with a longer wait. */
    public Decision prolong(Decision other, R request) {
        Charge spent = other.outcome() == Outcome.LIMITED
                ? spentBeyond(other.retryAfter().toNanos(), 0, request)
                : null;
        return spent == null
                ? other
                : new Refusal(
                        Outcome.LIMITED,
                        spent.limiter.rule(),
                        spent.allowance.capacity(),
                        spent.nanos + clock.lagNanos());
    }

    private @Nullable Charge spentBeyond(long nanos, int from, R request) {
        Charge longest = null;
        for (int i = from; i < steps.length; i++) {
            Charge spent = steps[i].spentBeyond(longest == null ? nanos : longest.nanos, request);
            longest = spent == null ? longest : spent;
        }
        return longest;
    }

    /** Read after the keys, since the application's resolvers may take any time. */
    private long now() {
        return recentTime ? clock.recentNanos() : clock.nanos();
    }

    /** Returns the rules in the order in which they are checked. */
    public List<Rule> rules() {
        return Arrays.stream(steps).map(step -> step.limiter.rule()).toList();
    }

    /** Tells the key under which each rule counts a request, and charges nothing. Exempt and missing keys are left out. */
    public void keys(R request, BiConsumer<Rule, Object> out) {
        for (Link<R> step : steps) {
            Object key = step.countedKey(request);
            if (key != null) {
                out.accept(step.limiter.rule(), key);
            }
        }
    }

    Link<R>[] steps() {
        return steps;
    }

    /** Returns whether any rule makes requests wait for their turn. */
    public boolean queues() {
        return queues;
    }

    /** Returns the longest that a request can wait for a top-up; 0 if none can. */
    public long patienceNanos() {
        return patienceNanos;
    }

    /** Returns whether the plan has no rules. */
    public boolean isEmpty() {
        return steps.length == 0;
    }
}
