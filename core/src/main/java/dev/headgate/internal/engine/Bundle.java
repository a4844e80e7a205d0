package dev.headgate.internal.engine;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.decision.Quota;
import dev.headgate.internal.window.Allowance;
import dev.headgate.internal.window.Counter;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Calls that are decided together, all or none, each with a key and a cost of its own. A rule may come up more than
 * once, and calls that meet at one counter add up. Add the calls, decide once, and then ask how each one stands.
 */
public final class Bundle {
    /**
     * How one call stands under the tightest of its rules.
     *
     * @param fits false if this call is a reason why the bundle was refused
     * @param sure false if what is left lacks the other nodes' usage of a long window
     */
    public record Result(Rule rule, boolean fits, Quota quota, boolean sure) {}

    private static final Comparator<Result> TIGHTEST =
            Comparator.comparing(Result::fits).thenComparing(Result::quota, Reading.TIGHTEST);

    private final List<Charge> charges = new ArrayList<>();

    /** For each call, its charges before they were merged; or its refusal, if that needed no counter. */
    private final List<List<Decision>> calls = new ArrayList<>();

    /** What stands if nothing is charged: a refusal, or that the rules leave the calls alone. */
    private @Nullable Decision uncharged;

    private final boolean done;

    private final @Nullable Duration pause;
    private CompletableFuture<Void> paused = CompletableFuture.completedFuture(null);

    public Bundle() {
        this(false, null);
    }

    private Bundle(boolean done, @Nullable Duration pause) {
        this.done = done;
        this.pause = pause;
    }

    /** Returns a bundle of work that is already done, to {@link #record} in place of deciding it. */
    public static Bundle ofWorkDone() {
        return new Bundle(true, null);
    }

    /** Returns a bundle that pauses the keys of each call as it is added. Those calls are done: a provider has refused them. */
    public static Bundle pausing(Duration pause) {
        return new Bundle(true, pause);
    }

    /** Completes once the fleet has been told of the pauses. */
    public CompletableFuture<Void> paused() {
        return paused;
    }

    public boolean isWorkDone() {
        return done;
    }

    /** The cost may be {@link Chain#RULE_COST}. */
    public <R> void add(Chain<R> chain, R call, long cost) {
        if (pause != null) {
            paused = CompletableFuture.allOf(paused, chain.pause(call, pause));
        } else if (done) {
            List<Charge> parts = chain.chargesDone(call, cost);
            calls.add(List.copyOf(parts));
            parts.forEach(this::merge);
        } else if (uncharged != null && Refusals.weight(uncharged) == Long.MAX_VALUE) {
            calls.add(List.of());
        } else {
            add(chain.charges(call, cost, null));
        }
    }

    /** Adds a call by its charges, or by a decision that needs none, such as a block's. */
    public void add(Decision first) {
        List<Decision> parts = new ArrayList<>(2);
        calls.add(parts);
        if (first instanceof Charge head) {
            for (Charge charge = head; charge != null; charge = charge.next) {
                parts.add(charge);
                merge(charge);
            }
        } else {
            uncharged = uncharged == null || Refusals.weight(first) > Refusals.weight(uncharged) ? first : uncharged;
            parts.addAll(first.allowed() ? List.of() : List.of(first));
        }
    }

    /** Before the decision: holds the call that was added last to a limit of its own, unless its rule allows less. */
    public void limitLast(long limit) {
        for (Decision part : calls.getLast()) {
            if (part instanceof Charge added) {
                int index = indexOf(added);
                Charge charge = charges.get(index);
                Limiter limiter = charge.limiter;
                if (limit < charge.allowance.capacity()) {
                    Allowance own =
                            limiter.window.allowance(limiter.rule.rate(), limit).anchoredAt(charge.allowance.anchor());
                    charges.set(
                            index,
                            charge.mergedAs(new Charge(limiter, charge.counter, own, charge.cost, charge.estimate)));
                }
            }
        }
    }

    /** After an admission: takes back what one call has cost. */
    public void refund(int call, int cost) {
        for (Decision part : calls.get(call)) {
            Charge charge = part instanceof Charge added ? charges.get(indexOf(added)) : null;
            if (charge != null && !charge.refused()) {
                Settlement.correct(charge, charge.cost - cost);
                charge.remaining += charge.remaining < 0 ? -cost : cost;
            }
        }
    }

    /** Counts all of it, whether it fits or not. */
    public void record() {
        for (Charge charge : charges) {
            charge.counter = Settlement.record(charge);
        }
    }

    /** In place of that: takes as much off the keys' usage on this node. */
    public void giveBack() {
        charges.forEach(Settlement::giveBack);
    }

    /** Decides without blocking. Cancelling the result gives up a wait. */
    public CompletableFuture<Decision> decide(Patience patience) {
        return Waiter.future(attempt(patience));
    }

    /** Decides; or, if the calls must wait, returns their {@link Waiter}. */
    public Decision attempt(Patience patience) {
        Charge head = null;
        for (int i = charges.size() - 1; i >= 0; i--) {
            charges.get(i).next = head;
            head = charges.get(i);
            head.jointTally = null;
        }
        if (head == null || (uncharged != null && !uncharged.allowed())) {
            Decision told = Objects.requireNonNull(uncharged, "no call was added");
            return told.outcome() == Outcome.LIMITED ? Refusals.prolong(told, head) : told;
        }
        return Waiter.inquire(charges.get(0), charges.get(0).limiter.clock.nanos(), patience);
    }

    /** Returns the tightest of the calls from {@code first} up to but not including {@code end}; null if none was limited. */
    public @Nullable Result result(int first, int end) {
        Result tightest = null;
        for (List<Decision> call : calls.subList(first, end)) {
            for (Decision part : call) {
                Result result = resultOf(part);
                if (result != null && (tightest == null || TIGHTEST.compare(result, tightest) < 0)) {
                    tightest = result;
                }
            }
        }
        return tightest;
    }

    /** Returns for how long it matters how the calls end. */
    public Duration longestHold() {
        return charges.stream()
                .filter(charge -> charge.limiter.refunds)
                .map(charge -> charge.limiter.rule.per())
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    private @Nullable Result resultOf(Decision part) {
        if (!(part instanceof Charge added)) {
            return new Result(part.rule(0), false, new Quota(part.limit(0), 0, part.retryAfter()), true);
        }
        Charge charge = charges.get(indexOf(added));
        if (added.limiter.shadow) {
            return null;
        }
        if (NewKeys.isNew(charge)) {
            Quota unknown = new Quota(0, 0, Duration.ofNanos(charge.nanos));
            return charge.refused() ? new Result(charge.limiter.rule, false, unknown, false) : null;
        }
        // Read first: the master's answer may come in between.
        boolean sure = !charge.counter.is(Counter.UNSURE);
        Quota quota = new Reading(charge.limiter, charge.counter, charge.allowance).quota();
        return charge.refused()
                ? new Result(
                        charge.limiter.rule,
                        false,
                        new Quota(
                                quota.limit(),
                                quota.remaining(),
                                Refusals.of(charge).retryAfter()),
                        true)
                : new Result(charge.limiter.rule, true, quota, sure);
    }

    /** An admission locks each counter once, so two charges of one counter must become one. */
    private void merge(Charge charge) {
        int index = indexOf(charge);
        if (index < 0) {
            charges.add(charge);
            return;
        }
        Charge same = charges.get(index);
        int cost = (int) Math.min(Integer.MAX_VALUE, (long) same.cost + charge.cost);
        Charge tighter = same.allowance.capacity() <= charge.allowance.capacity() ? same : charge;
        // A charge of 0 may stand on a counter that is not kept.
        charges.set(
                index,
                same.mergedAs(new Charge(
                        same.limiter,
                        same.cost == 0 ? charge.counter : same.counter,
                        tighter.allowance,
                        cost,
                        same.estimate || charge.estimate)));
    }

    /** By key, since an eviction between two calls gives one key a second counter. */
    private int indexOf(Charge charge) {
        for (int i = 0; i < charges.size(); i++) {
            Charge other = charges.get(i);
            if (other.limiter.table == charge.limiter.table
                    && other.counter.key().equals(charge.counter.key())) {
                return i;
            }
        }
        return -1;
    }
}
