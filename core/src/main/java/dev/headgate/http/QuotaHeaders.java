package dev.headgate.http;

import dev.headgate.config.HeaderStyle;
import dev.headgate.decision.Decision;
import java.time.Duration;
import java.util.function.BiConsumer;

/** Tells a client all the rules that applied to it, and what is left of the tightest. */
final class QuotaHeaders {
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private QuotaHeaders() {}

    static void write(HeaderStyle style, Charge latest, Policies root, BiConsumer<String, String> out) {
        if (style == HeaderStyle.OFF) {
            return;
        }
        boolean rejected = !latest.decision().allowed();
        Policies applied = root;
        Policies tightest = null;
        long remaining = Long.MAX_VALUE;
        Decision holder = latest.decision();
        int index = 0;
        boolean known = true;
        for (Charge charge = latest; charge != null; charge = rejected ? null : charge.earlier()) {
            Decision decision = charge.decision();
            for (int i = 0, size = decision.size(); i < size; i++) {
                applied = applied.plus(decision.rule(i), decision.limit(i));
                known &= decision.knowsRemaining(i);
                long left = Math.max(0, decision.remaining(i));
                // Of two that are spent, the later reset is the true one. Asking takes a lock, so only then.
                if (left < remaining || (left == 0 && decision.resetNanos(i) > holder.resetNanos(index))) {
                    tightest = applied;
                    remaining = left;
                    holder = decision;
                    index = i;
                }
            }
        }
        if (tightest == null) {
            return;
        }
        long reset = rejected ? retrySeconds(latest.decision().retryAfter()) : seconds(holder.resetNanos(index));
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

    /** Rounded up, so that a retry at this time succeeds. */
    static long retrySeconds(Duration wait) {
        return Math.max(1, wait.toSeconds() + (wait.toNanosPart() > 0 ? 1 : 0));
    }

    private static long seconds(long nanos) {
        return nanos <= 0 ? 0 : (nanos - 1) / NANOS_PER_SECOND + 1;
    }
}
