package dev.headgate.internal.http;

import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.rule.Rule;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A list of applied rules with its constant header text, and the only place that knows the syntax of RateLimit and
 * RateLimit-Policy (draft-ietf-httpapi-ratelimit-headers-10).
 *
 * <p>Which rules apply, and at what limit, varies with the key. So lists form a tree that grows as they are seen.
 */
final class Policies {
    /** Overrides can give every key a limit of its own; past this many, the text is built for each request. */
    private static final int MAX_BRANCHES = 32;

    /** Containers and proxies take 4 to 8 KB of headers in all. Past this length, only the tightest rule is added. */
    private static final int FULL_LENGTH = 1_000;

    /** Conditions let clients choose their rules, so the whole tree has a bound too. */
    private static final int MAX_LISTS = 2_048;

    private record Branch(Rule rule, long limit, Policies list) {}

    private final AtomicInteger kept;
    private final String policyHeader;
    private final String quotaPrefix;
    private final String limitText;
    private volatile Branch[] branches = {};

    Policies() {
        this(new AtomicInteger(), "", "", "");
    }

    private Policies(AtomicInteger kept, String policyHeader, String quotaPrefix, String limitText) {
        this.kept = kept;
        this.policyHeader = policyHeader;
        this.quotaPrefix = quotaPrefix;
        this.limitText = limitText;
    }

    @SuppressWarnings("ReferenceEquality") // a chain hands out the same instances, and equals compares twenty fields
    Policies plus(Rule rule, long limit) {
        Branch[] known = branches;
        for (Branch branch : known) {
            if (branch.rule() == rule && branch.limit() == limit) {
                return branch.list();
            }
        }
        ResolvedRule resolved = ResolvedRule.of(rule);
        String name = '"' + rule.name().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        String item = name + ";q=" + limit + resolved.window().policyParameters(resolved.rate());
        Policies longer = new Policies(
                kept, policyHeader.isEmpty() ? item : policyHeader + ", " + item, name + ";r=", Long.toString(limit));
        if (known.length < MAX_BRANCHES && kept.get() < MAX_LISTS) {
            kept.incrementAndGet();
            Branch[] more = Arrays.copyOf(known, known.length + 1);
            more[known.length] = new Branch(rule, limit, longer);
            branches = more;
        }
        return longer;
    }

    boolean isFull() {
        return policyHeader.length() >= FULL_LENGTH;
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
}
