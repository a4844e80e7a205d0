package dev.headgate.internal.engine;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Mode;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.decision.Quota;
import dev.headgate.internal.engine.Observer.Cause;
import dev.headgate.internal.share.Shares;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.KeyTable;
import dev.headgate.internal.window.Keys;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One version of one rule, ready to decide. Its counters outlive it. */
public final class Limiter {
    /** In place of a cost: the rule's own. */
    public static final long RULE_COST = -1;

    private static final long CLOSING_SECONDS = 5;

    final Shares shares;
    final KeyTable table;
    final Tally tally;
    final Lines lines;
    final Clock clock;
    final KeyFormat format;
    final Allowances allowances;
    final boolean shadow;
    final boolean holdsPermits;
    /** Whether room can come back before its time. */
    final boolean refunds;

    /** Whether a key's time to retry holds for as long as its counter and limit are unchanged. */
    final boolean refusalsStand;

    final long banNanos;
    final long queueNanos;

    /** The second rule that {@code pace} compiles to. */
    final @Nullable Limiter paced;

    /** The version that decides for a canary's keys. */
    final @Nullable Limiter canary;

    private final Rule rule;
    private final boolean recentTime;
    private final @Nullable Shortcut shortcut;

    Limiter(
            Rule rule,
            Shares shares,
            Tally tally,
            Lines lines,
            Clock clock,
            KeyFormat format,
            @Nullable Limiter paced,
            @Nullable Limiter canary) {
        this.rule = rule;
        this.shares = shares;
        this.table = shares.table();
        this.tally = tally;
        this.lines = lines;
        this.clock = clock;
        this.format = format;
        this.paced = paced;
        this.canary = canary;
        this.shadow = rule.mode() == Mode.SHADOW;
        this.holdsPermits = table.window().holdsPermits();
        this.refunds = holdsPermits || rule.count() != Count.ALL;
        this.recentTime = table.window().toleratesRecentTime() && (canary == null || canary.recentTime);
        this.refusalsStand = !shadow && !holdsPermits && rule.algorithm() != Algorithm.TOKEN_BUCKET;
        this.banNanos = rule.ban().toNanos();
        this.queueNanos = rule.queue().toNanos();
        this.allowances = new Allowances(rule, format);
        this.shortcut = paced == null ? Shortcut.of(this) : null;
    }

    /** Returns the rule. */
    public Rule rule() {
        return rule;
    }

    /** Decides a request for a key of one part. Blocks only as the rule says. */
    public Decision acquire(@Nullable String key, long cost) {
        Charge usual = shortcut != null && cost == RULE_COST && !tally.timing.isOpen() ? shortcut.charge(key) : null;
        return usual != null
                ? Waiter.decide(usual, now(), Patience.AS_RULED)
                : acquire(format.key(key), cost, Patience.AS_RULED);
    }

    /** Decides a request for a key of any number of parts. Blocks only as the rule says. */
    public Decision acquire(@Nullable String[] parts, long cost) {
        return acquire(format.key(parts), cost, Patience.AS_RULED);
    }

    /** Decides a request, and blocks for up to {@code wait} for its turn. An interrupt ends the wait. */
    public Decision acquire(@Nullable String[] parts, long cost, Duration wait) {
        return acquire(format.key(parts), cost, Patience.inQueueFor(wait));
    }

    private Decision acquire(@Nullable Object key, long cost, Patience patience) {
        long start = tally.timing.start();
        Decision prepared = prepare(key, cost);
        Decision decision = prepared;
        if (prepared instanceof Charge head) {
            Waiter inquiring = cost == 0 ? Waiter.inquiring(head, patience) : null;
            decision = inquiring != null ? inquiring.await() : Waiter.decide(head, now(), patience);
        }
        // Waiting in line is not deciding.
        if (start != 0 && patience.queueNanos() < 0 && queueNanos == 0) {
            tally.timing.stop(start);
        }
        return decision;
    }

    /** Decides a request without blocking. It waits for up to {@code wait}; if that is null, as the rule says. */
    public CompletableFuture<Decision> acquireAsync(@Nullable String[] parts, long cost, @Nullable Duration wait) {
        Decision prepared = prepare(format.key(parts), cost);
        if (!(prepared instanceof Charge head)) {
            return CompletableFuture.completedFuture(prepared);
        }
        Patience patience = wait == null ? Patience.AS_RULED : Patience.inQueueFor(wait);
        Waiter inquiring = cost == 0 ? Waiter.inquiring(head, patience) : null;
        return inquiring != null ? inquiring.start() : Waiter.decideAsync(head, now(), patience);
    }

    /** Returns the charges for a key of one part, not yet committed; or the decision, if that needs no counter. */
    Decision prepareText(String key, long cost) {
        return prepare(format.key(key), cost);
    }

    private Decision prepare(@Nullable Object key, long cost) {
        if (cost < 0 && cost != RULE_COST) {
            throw new IllegalArgumentException("A cost cannot be negative: " + cost);
        }
        if (canary != null && key != null && !rule.cohort().includes(key.hashCode())) {
            return canary.prepare(key, cost);
        }
        long amount = cost == RULE_COST ? rule.cost() : cost;
        Decision own = key == null ? keyMissing() : prepare(key, null, amount);
        if (paced != null && key != null && own instanceof Charge head) {
            Decision second = paced.prepare(key, null, amount);
            if (!second.allowed()) {
                return second;
            }
            head.next = second instanceof Charge charge ? charge : null;
        }
        return own;
    }

    /** Returns the key's {@link Charge}, not yet committed; or the decision, if that needs no counter. */
    Decision prepare(Object key, @Nullable String plan, long cost) {
        if (allowances.exempts(key)) {
            return Unlimited.ALLOWED;
        }
        if (tally.keys.isOpen()) {
            tally.keys.requested(tally.rule(), key);
        }
        Allowance allowed = allowances.of(key, plan);
        Counter counter = table.find(key);
        if (counter == null) {
            counter = cost == 0 ? table.untracked(key) : table.create(key);
        }
        // A limit of 0 blocks even what costs nothing.
        long amount = cost == 0 && allowed.capacity() == 0 ? 1 : cost;
        return new Charge(this, counter, allowed, (int) Math.min(Integer.MAX_VALUE, amount));
    }

    /** Returns the version that decides for the key. */
    Limiter sideOf(Object key) {
        return canary == null || rule.cohort().includes(key.hashCode()) ? this : canary;
    }

    /** Decides a request that lacks its key, under {@code skip} or {@code reject}. */
    Decision keyMissing() {
        if (rule.whenMissing() != WhenMissing.REJECT || rule.cohort().canary()) {
            return Unlimited.ALLOWED;
        }
        if (shadow) {
            tally.shadowed.increment();
            return Unlimited.ALLOWED;
        }
        return refusal(Cause.MISSING_KEY, Keys.NONE, allowances.usual, 0);
    }

    Decision refusal(Cause cause, Object key, Allowance allowed, long retryNanos) {
        tally.rejected.increment();
        Outcome outcome = cause == Cause.MISSING_KEY ? Outcome.MISSING_KEY : Outcome.LIMITED;
        if (cause == Cause.UNAVAILABLE) {
            tally.unavailable.increment();
            outcome = Outcome.UNAVAILABLE;
        }
        Observer observer = tally.rejections.isOpen() ? tally.rejections.draw() : null;
        if (observer != null) {
            observer.rejected(tally.rule(), key, cause, allowed.capacity(), retryNanos);
        }
        return new Refusal(outcome, rule, allowed.capacity(), retryNanos);
    }

    /** Returns what a key has left, without spending any of it. It asks the master, if there is one and it answers. */
    public Quota quota(String... parts) {
        CompletableFuture<Quota> quota = quotaAsync(parts);
        Engine.await(quota, Duration.ofNanos(shares.patienceNanos()).plusSeconds(CLOSING_SECONDS));
        // A limiter that was closed meanwhile has no thread left to hear the answer, or to give up on it.
        return quota.isDone() ? quota.join() : ownQuota(requiredKey(parts));
    }

    Quota ownQuota(Object key) {
        Limiter side = sideOf(key);
        Counter counter = side.peek(key);
        return side.quota(counter, side.allowanceOf(counter));
    }

    /** The same without blocking. The result may complete on the limiter's own thread. */
    public CompletableFuture<Quota> quotaAsync(String... parts) {
        Object key = requiredKey(parts);
        Limiter side = sideOf(key);
        Counter counter = side.peek(key);
        Allowance allowed = side.allowanceOf(counter);
        return side.shares.inquire(counter).handle((figure, unanswered) -> {
            Quota own = side.quota(counter, allowed);
            if (figure == null || figure.elsewhere() == 0 || side.holdsPermits || counter.is(Counter.BLOCKED)) {
                return own;
            }
            Duration elsewhere = Duration.ofMillis(figure.firstMillis());
            return elsewhere.compareTo(own.resetAfter()) < 0 ? new Quota(own.limit(), own.remaining(), elsewhere) : own;
        });
    }

    /** Returns the key's counter, or a stand-in that is not kept. */
    Counter peek(Object key) {
        Counter counter = table.find(key);
        return counter != null ? counter : table.untracked(key);
    }

    /** Returns null for a key that has had a request: it keeps the limit of its plan, which is not known here. */
    private @Nullable Allowance allowanceOf(Counter counter) {
        return !rule.planLimits().isEmpty() && counter.limit() > 0 ? null : allowances.of(counter.key(), null);
    }

    Quota quota(Counter counter, @Nullable Allowance allowed) {
        long now = clock.nanos();
        counter.lock();
        try {
            if (allowed != null) {
                allowed.applyTo(counter);
            }
            shares.check(counter, 0, now, null);
            long blocked = counter.blockedNanos(now);
            long remaining = blocked > 0 ? 0 : counter.remaining(now);
            return new Quota(counter.limit(), remaining, Duration.ofNanos(Math.max(blocked, resetNanos(counter, now))));
        } finally {
            counter.unlock();
        }
    }

    /** Forgets a key's usage and ban: here at once, and in the fleet by the time that the result completes. */
    public CompletionStage<Void> reset(String... parts) {
        return resetKey(requiredKey(parts));
    }

    CompletableFuture<Void> resetKey(Object key) {
        Counter counter = table.find(key);
        CompletableFuture<Void> done = shares.reset(key);
        if (counter != null) {
            lines.wake(counter);
        }
        done = paced == null ? done : CompletableFuture.allOf(done, paced.resetKey(key));
        return canary == null ? done : CompletableFuture.allOf(done, canary.resetKey(key));
    }

    long resetNanos(Counter counter, long now) {
        if (holdsPermits) {
            return 0;
        }
        if (counter.used() == 0) {
            return counter.elsewhere(now) == 0 ? 0 : counter.elsewhereNanos(now);
        }
        return Math.min(table.window().nanos(), counter.nanosUntilAtMost(counter.used() - 1, now));
    }

    long now() {
        return recentTime ? clock.recentNanos() : clock.nanos();
    }

    boolean recentTime() {
        return recentTime;
    }

    private Object requiredKey(String[] parts) {
        Object key = format.key(parts);
        if (key == null) {
            throw new IllegalArgumentException("The rule " + rule.name() + " needs a key: " + rule.by());
        }
        return key;
    }
}
