package dev.headgate.internal.engine;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Quota;
import dev.headgate.internal.share.Verdict;
import dev.headgate.internal.window.Counter;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.ArrayList;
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
     * @param fits false if this call is a reason why the batch was refused
     * @param sure false if what is left lacks the other nodes' usage of a long window
     */
    public record Status(Rule rule, boolean fits, Quota quota, boolean sure) {}

    private final List<Charge> charges = new ArrayList<>();
    /** For each call, its charges before they were merged; or its refusal, if that needed no counter. */
    private final List<List<Decision>> calls = new ArrayList<>();

    private @Nullable Decision refusal;

    /** Adds a call under the rules of a plan. The cost may be {@link Limiter#RULE_COST}. */
    public <R> void add(Chain<R> plan, R request, long cost) {
        calls.add(new ArrayList<>(2));
        for (Link<R> step : plan.steps()) {
            if (refusal == null) {
                take(step.prepare(request, cost));
            }
        }
    }

    /** Adds a call whose key is given as it is to {@link Limiter#acquire(String, long)}. */
    public void add(Limiter limiter, String key, long cost) {
        calls.add(new ArrayList<>(2));
        if (refusal == null) {
            take(limiter.prepareText(key, cost));
        }
    }

    /** Decides without blocking. Cancelling the result gives up a wait. */
    public CompletableFuture<Decision> decideAsync() {
        return decideAsync(Patience.AS_RULED);
    }

    /** The same for a caller that needs its answer within a time. */
    public CompletableFuture<Decision> decideAsync(Duration within) {
        return decideAsync(Patience.endingIn(within));
    }

    private CompletableFuture<Decision> decideAsync(Patience patience) {
        if (refusal != null || charges.isEmpty()) {
            return CompletableFuture.completedFuture(Objects.requireNonNullElse(refusal, Unlimited.ALLOWED));
        }
        for (int i = 0; i < charges.size(); i++) {
            charges.get(i).next = i + 1 < charges.size() ? charges.get(i + 1) : null;
        }
        Charge head = charges.get(0);
        Waiter inquiring = Waiter.inquiring(head, patience);
        return inquiring != null ? inquiring.start() : Waiter.decideAsync(head, head.limiter.clock.nanos(), patience);
    }

    /** Returns how a call stands after the batch's decision, or null if no enforced rule applied to it. */
    public @Nullable Status status(int call, Decision decision) {
        return status(call, call + 1, decision);
    }

    /** Returns how the tightest of several calls stands, from {@code first} up to but not including {@code end}. */
    public @Nullable Status status(int first, int end, Decision decision) {
        Status tightest = null;
        for (List<Decision> call : calls.subList(first, end)) {
            for (Decision part : call) {
                Status status = statusOfPart(part, decision);
                if (status != null && (tightest == null || isTighter(status, tightest))) {
                    tightest = status;
                }
            }
        }
        return tightest;
    }

    private @Nullable Status statusOfPart(Decision part, Decision decision) {
        if (part instanceof Charge charge) {
            return charge.limiter.shadow ? null : status(charges.get(indexOf(charge)), decision);
        }
        return new Status(part.rule(0), false, new Quota(part.limit(0), 0, part.retryAfter()), true);
    }

    private static boolean isTighter(Status one, Status other) {
        return one.fits != other.fits ? other.fits : one.quota.remaining() < other.quota.remaining();
    }

    /** A refusal stops at the first obstacle, so the calls after it are judged here, by what their keys have left. */
    private static Status status(Charge charge, Decision decision) {
        Rule rule = charge.limiter.rule();
        // Read first: the master's answer may come in between.
        boolean sure = !charge.counter.is(Counter.UNSURE);
        Quota quota = charge.limiter.quota(charge.counter, charge.allowance);
        boolean obstacle =
                rule.equals(decision.rejectedBy()) && !charge.verdict.admits() && charge.verdict != Verdict.WAIT;
        if (obstacle) {
            return new Status(rule, false, new Quota(quota.limit(), quota.remaining(), decision.retryAfter()), true);
        }
        return new Status(rule, decision.allowed() || charge.cost <= quota.remaining(), quota, sure);
    }

    private void take(Decision prepared) {
        List<Decision> call = calls.get(calls.size() - 1);
        if (prepared instanceof Charge first) {
            for (Charge charge = first; charge != null; charge = charge.next) {
                call.add(charge);
                merge(charge);
            }
        } else if (!prepared.allowed()) {
            call.add(prepared);
            refusal = prepared;
        }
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
        charges.set(index, new Charge(same.limiter, same.counter, tighter.allowance, cost));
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
