package dev.headgate.internal.engine;

import dev.headgate.rule.Rule;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Each algorithm as its definition reads: keeps every admission, and works all out again for each question. */
final class NaiveModel {
    /** Compared by identity, since equal admissions are refunded one by one. */
    static final class Admitted {
        final long at;
        final long cost;

        Admitted(long at, long cost) {
            this.at = at;
            this.cost = cost;
        }
    }

    final List<Admitted> admitted = new ArrayList<>();
    private final Rule rule;
    private final long per;

    NaiveModel(Rule rule) {
        this.rule = rule;
        this.per = rule.per().toNanos();
    }

    boolean fits(long cost, long now) {
        return switch (rule.algorithm()) {
            case SLIDING_WINDOW, CONCURRENCY, ADAPTIVE -> usedSince(now - per + 1) + cost <= rule.limit();
            case FIXED_WINDOW -> usedSince(now - now % per) + cost <= rule.limit();
            case TOKEN_BUCKET -> cost <= rule.burst() && admitted.stream().allMatch(from -> inRate(from.at, cost, now));
        };
    }

    /** Over any span T, a bucket admits at most {@code burst + rate x T}. */
    private boolean inRate(long from, long cost, long now) {
        BigInteger beyondBurst = BigInteger.valueOf(usedSince(from) + cost - rule.burst());
        BigInteger refill = BigInteger.valueOf(now - from).multiply(BigInteger.valueOf(rule.limit()));
        return beyondBurst.multiply(BigInteger.valueOf(per)).compareTo(refill) <= 0;
    }

    long usedSince(long from) {
        return admitted.stream()
                .filter(one -> one.at >= from)
                .mapToLong(one -> one.cost)
                .sum();
    }
}
