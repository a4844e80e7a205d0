package dev.headgate;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Quota;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.Limiter;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBook;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One rule, for any resource. Keep it in a field: it is safe to share, and follows changes to the rule.
 *
 * <p>A composite key has one part for each entry of the rule's {@code by}, in that order. A null or empty part is
 * missing: {@code whenMissing} skips or rejects it, and by default all such calls share one counter.
 */
public final class Limit {
    private static final String[] NO_KEY = {};

    private final Compiled<Limiter> limiter;

    Limit(Engine engine, RuleBook book, String name) {
        limiter = new Compiled<>(book, () -> engine.limiter(book.use(name)));
    }

    /** The rule now in force. */
    public Rule rule() {
        return limiter.get().rule();
    }

    /** Decides a call under a rule that has one counter. */
    public Decision tryAcquire() {
        return limiter.get().acquire(NO_KEY, Limiter.RULE_COST);
    }

    /** Decides a call. It waits only for the rule's own {@code queue}, or briefly for the master. */
    public Decision tryAcquire(@Nullable String key) {
        return limiter.get().acquire(key, Limiter.RULE_COST);
    }

    /** Decides a call that uses {@code cost} in place of the rule's cost. */
    public Decision tryAcquire(@Nullable String key, long cost) {
        return limiter.get().acquire(key, checked(cost));
    }

    /** Decides a call with a composite key. */
    public Decision tryAcquire(List<? extends @Nullable String> key) {
        return limiter.get().acquire(parts(key), Limiter.RULE_COST);
    }

    /** Decides a call with a composite key and a cost of its own. */
    public Decision tryAcquire(List<? extends @Nullable String> key, long cost) {
        return limiter.get().acquire(parts(key), checked(cost));
    }

    /** Waits in line for up to the timeout. An interrupt ends the wait with a rejection, and stays set. */
    public Decision acquire(@Nullable String key, Duration timeout) {
        return limiter.get().acquire(new String[] {key}, Limiter.RULE_COST, timeout);
    }

    /** Waits in line for a key of any number of parts, with a cost of its own. */
    public Decision acquire(List<? extends @Nullable String> key, long cost, Duration timeout) {
        return limiter.get().acquire(parts(key), checked(cost), timeout);
    }

    /** Waits in line without holding a thread. A timeout is a rejection; cancelling the future leaves the line. */
    public CompletionStage<Decision> acquireAsync(@Nullable String key, Duration timeout) {
        return limiter.get().acquireAsync(new String[] {key}, Limiter.RULE_COST, timeout);
    }

    /** Waits in line without holding a thread, for a key of any number of parts, with a cost of its own. */
    public CompletionStage<Decision> acquireAsync(List<? extends @Nullable String> key, long cost, Duration timeout) {
        return limiter.get().acquireAsync(parts(key), checked(cost), timeout);
    }

    /** What a key has left, without spending any of it. In a fleet it waits for the master's figure. */
    public Quota quota(String... key) {
        return limiter.get().quota(key);
    }

    /** Forgets a key's usage and ban: on this node at once, and in the fleet by the time that the result completes. */
    public CompletionStage<Void> reset(String... key) {
        return limiter.get().reset(key);
    }

    private static String[] parts(List<? extends @Nullable String> key) {
        return key.toArray(NO_KEY);
    }

    private static long checked(long cost) {
        if (cost < 0) {
            throw new IllegalArgumentException("A cost cannot be negative: " + cost);
        }
        return cost;
    }
}
