package dev.headgate.internal.engine;

import dev.headgate.annotations.Count;
import dev.headgate.annotations.Mode;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.Observer.RefusalCause;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.share.Shares;
import dev.headgate.internal.window.Allowance;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.KeyTable;
import dev.headgate.internal.window.Keys;
import dev.headgate.internal.window.Window;
import dev.headgate.time.Clock;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One version of one rule, or of its pace, bound to its counters. They outlive it. */
final class Limiter {
    final ResolvedRule rule;
    final Shares shares;
    final KeyTable table;
    final Window window;
    final Tally tally;
    final Lines lines;
    final Blocks blocks;
    final Clock clock;
    final KeyFormat format;
    final Allowances allowances;
    final @Nullable LookedUp lookedUp;
    final boolean shadow;
    final Count count;
    final Bans bans;
    final long queueNanos;

    /** Whether a charge must hear how its call ended, and so room can come back before its time. */
    final boolean refunds;

    /** Whether only the end of a call says if it counts. */
    final boolean awaitsEnd;

    /** Whether a key's time to retry holds for as long as its counter and limit are unchanged. */
    final boolean refusalsStand;

    final boolean needsKey;

    /** Null unless the rule has {@code priority} or {@code fairBy}. */
    final @Nullable Divisions divisions;

    /** Null unless the rule has some, and somebody listens. */
    private final @Nullable Thresholds thresholds;

    /** The decision for a call that the rule leaves alone. */
    final Decision unlimited;

    Limiter(
            ResolvedRule rule,
            Shares shares,
            Tally tally,
            Lines lines,
            Blocks blocks,
            Clock clock,
            KeyFormat format,
            @Nullable Divisions divisions,
            @Nullable LookedUp lookedUp) {
        this.divisions = divisions;
        this.rule = rule;
        this.shares = shares;
        this.table = shares.table();
        this.window = table.window();
        this.tally = tally;
        this.lines = lines;
        this.blocks = blocks;
        this.clock = clock;
        this.format = format;
        this.allowances = new Allowances(rule, format, table, lookedUp);
        this.lookedUp = lookedUp;
        this.shadow = rule.mode() == Mode.SHADOW;
        this.count = rule.count();
        this.bans = new Bans(this);
        this.awaitsEnd = !shadow && count != Count.ALL;
        this.queueNanos = shadow ? 0 : rule.queue().toNanos();
        this.refunds = !window.hasRate() || count != Count.ALL;
        this.refusalsStand = divisions == null && !shadow && !awaitsEnd && window.hasRate() && !window.refills();
        this.needsKey = rule.whenMissing() == WhenMissing.REJECT
                && !shadow
                && !rule.cohort().canary();
        this.unlimited = new Unlimited(rule);
        this.thresholds = tally.told.thresholdsOf(rule);
        shares.watch(thresholds);
    }

    /** Returns a charge that is not yet committed. */
    Charge charge(Counter counter, @Nullable String plan, long cost) {
        return charge(counter, plan, cost, false);
    }

    Charge charge(Counter counter, @Nullable String plan, long cost, boolean estimate) {
        Allowance allowed = allowances.of(counter, plan);
        // A limit of 0 blocks even what costs nothing.
        long amount = cost == 0 && allowed.capacity() == 0 ? 1 : cost;
        return new Charge(this, counter, allowed, (int) Math.min(Integer.MAX_VALUE, amount), estimate);
    }

    /** Notes that a key may have used more of its limit than before. Needs the counter's lock. */
    void grown(Counter counter, long now) {
        if (thresholds != null) {
            thresholds.charged(counter, now);
        }
    }

    /** Decides a call that lacks its key, under {@code skip} or {@code reject}. */
    Decision keyMissing() {
        if (shadow && rule.whenMissing() == WhenMissing.REJECT && !rule.cohort().canary()) {
            tally.shadowed(rule.name(), Keys.NONE);
        }
        return needsKey
                ? tally.counted(new Refusal(RefusalCause.MISSING_KEY, rule, allowances.usual.capacity(), 0), Keys.NONE)
                : unlimited;
    }

    /** Returns the key's counter, which is made if need be. */
    Counter counter(Object key) {
        Counter counter = table.find(key);
        return counter != null ? counter : table.create(key);
    }

    /** Returns the key's counter, or a stand-in that is not kept. */
    Counter peek(Object key) {
        Counter counter = table.find(key);
        return counter != null ? counter : table.untracked(key);
    }

    /** Forgets a key's usage, ban and pause: here at once, and in the fleet by the time that the result completes. */
    CompletableFuture<Void> reset(Object key) {
        return CompletableFuture.allOf(shares.resume(key), forget(key));
    }

    private CompletableFuture<Void> forget(Object key) {
        Counter counter = table.find(key);
        bans.forget(key);
        CompletableFuture<Void> done = shares.reset(key);
        if (counter != null) {
            lines.wake(counter);
        }
        return done;
    }

    /**
     * Wipes the failures of a key that has just succeeded, if it has any. Not those of a key with a missing part: anyone can
     * succeed under that with an account of their own.
     */
    void forgive(Counter counter) {
        if (Keys.parts(counter.key()).contains(null)) {
            return;
        }
        if (counter.used() > 0) {
            var _ = forget(counter.key());
        } else {
            var _ = shares.inquire(counter)
                    .thenCompose(figure ->
                            figure.elsewhere() > 0 ? forget(counter.key()) : CompletableFuture.completedFuture(null));
        }
    }

    long now() {
        return window.toleratesRecentTime() ? clock.recentNanos() : clock.nanos();
    }
}
