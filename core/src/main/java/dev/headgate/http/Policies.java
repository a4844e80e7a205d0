package dev.headgate.http;

import dev.headgate.annotations.Algorithm;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.Arrays;

/**
 * A list of applied rules with its constant header text, and the only place that knows the syntax of RateLimit and
 * RateLimit-Policy (draft-ietf-httpapi-ratelimit-headers-10).
 *
 * <p>Which rules apply, and at what limit, varies with the key. So lists form a tree that grows as they are seen.
 */
final class Policies {
    /** Overrides can give every key a limit of its own; past this many, the text is built for each request. */
    private static final int MAX_BRANCHES = 32;

    private record Branch(Rule rule, long limit, Policies list) {}

    private final String policyHeader;
    private final String quotaPrefix;
    private final String limitText;
    private volatile Branch[] branches = {};

    Policies() {
        this("", "", "");
    }

    private Policies(String policyHeader, String quotaPrefix, String limitText) {
        this.policyHeader = policyHeader;
        this.quotaPrefix = quotaPrefix;
        this.limitText = limitText;
    }

    @SuppressWarnings("ReferenceEquality") // a plan hands out the same instances, and equals compares twenty fields
    Policies plus(Rule rule, long limit) {
        Branch[] known = branches;
        for (Branch branch : known) {
            if (branch.rule() == rule && branch.limit() == limit) {
                return branch.list();
            }
        }
        String name = Problems.quote(rule.name());
        String item = name + ";q=" + limit + unit(rule);
        Policies longer = new Policies(
                policyHeader.isEmpty() ? item : policyHeader + ", " + item, name + ";r=", Long.toString(limit));
        if (known.length < MAX_BRANCHES) {
            Branch[] more = Arrays.copyOf(known, known.length + 1);
            more[known.length] = new Branch(rule, limit, longer);
            branches = more;
        }
        return longer;
    }

    /** The value of RateLimit-Policy. */
    String policyHeader() {
        return policyHeader;
    }

    /** The value of RateLimit for the last rule in the list. */
    String quotaHeader(long remaining, long resetSeconds) {
        return quotaPrefix + remaining + ";t=" + resetSeconds;
    }

    /** The limit of the last rule in the list. */
    String limitText() {
        return limitText;
    }

    /** The draft allows only whole seconds as a window, and no window is better than a wrong one. */
    private static String unit(Rule rule) {
        if (rule.algorithm() == Algorithm.CONCURRENCY) {
            return ";qu=\"concurrent-requests\"";
        }
        if (rule.algorithm() == Algorithm.TOKEN_BUCKET && rule.limit() > 0 && rule.burst() != rule.limit()) {
            // The quota is the burst. Over its time to fill, rounded up, a client that keeps to it is never refused.
            Duration fill = rule.per().multipliedBy(rule.burst()).dividedBy(rule.limit());
            return ";w=" + QuotaHeaders.retrySeconds(fill);
        }
        return rule.per().toNanosPart() == 0 ? ";w=" + rule.per().toSeconds() : "";
    }
}
