package dev.headgate.internal.http;

import dev.headgate.config.HeaderStyle;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.internal.engine.Charge;
import dev.headgate.internal.rule.ResolvedRule;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Tells a client the rules that applied to it, and what is left of the tightest. */
final class QuotaHeaders {
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private QuotaHeaders() {}

    static void write(HeaderStyle style, Decided latest, Policies root, BiConsumer<String, String> out) {
        boolean rejected = !latest.decision().allowed();
        if (style == HeaderStyle.OFF || (rejected && latest.decision().outcome() != Outcome.LIMITED)) {
            return;
        }
        Policies applied = root;
        Policies tightest = null;
        Decision holder = null;
        long remaining = Long.MAX_VALUE;
        boolean known = true;
        for (Decided decided = latest; decided != null; decided = rejected ? null : decided.earlier()) {
            for (Decision each = Charge.first(decided.decision()); each != null; each = Charge.after(each)) {
                if (ResolvedRule.of(each.rule(0)).adapts()) {
                    continue; // a node's capacity is no client's quota
                }
                boolean listed = !applied.isFull();
                applied = listed ? applied.plus(each.rule(0), each.limit(0)) : applied;
                known &= each.knowsRemaining(0);
                long left = each.remaining(0);
                // Of two that are spent, the later reset is the true one. Asking takes a lock, so only then.
                if (holder == null || left < remaining || (left == 0 && each.resetNanos(0) > holder.resetNanos(0))) {
                    tightest = listed ? applied : null;
                    remaining = left;
                    holder = each;
                }
            }
        }
        if (holder == null) {
            return;
        }
        if (tightest == null) {
            applied = applied.plus(holder.rule(0), holder.limit(0));
            tightest = applied;
        }
        long reset = Math.max(rejected ? 1 : 0, seconds(holder.resetNanos(0)));
        if (style == HeaderStyle.STANDARD) {
            out.accept("RateLimit-Policy", applied.policyHeader());
            if (known) {
                out.accept("RateLimit", tightest.quotaHeader(remaining, reset));
            }
        } else {
            out.accept("X-RateLimit-Limit", tightest.limitText());
            if (known) {
                out.accept("X-RateLimit-Remaining", Long.toString(remaining));
                out.accept("X-RateLimit-Reset", Long.toString(reset));
            }
        }
    }

    /** The headers of a rejection that a script of another origin may read, if CORS lets it read the response. */
    static String exposed(HeaderStyle style) {
        return switch (style) {
            case STANDARD -> "Retry-After, RateLimit, RateLimit-Policy";
            case LEGACY -> "Retry-After, X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset";
            case OFF -> "Retry-After";
        };
    }

    /** Rounded up, so that a retry at this time succeeds; null if none would. */
    static @Nullable String retryAfter(Decision decision) {
        boolean helps = decision.outcome() == Outcome.LIMITED || decision.outcome() == Outcome.UNAVAILABLE;
        return helps ? Long.toString(Math.max(1, seconds(decision.retryAfter().toNanos()))) : null;
    }

    private static long seconds(long nanos) {
        return nanos <= 0 ? 0 : (nanos - 1) / NANOS_PER_SECOND + 1;
    }
}
