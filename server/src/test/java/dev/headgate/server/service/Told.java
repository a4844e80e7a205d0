package dev.headgate.server.service;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What an entry point told its caller.
 *
 * @param outcomes the outcome, or those that the protocol does not tell apart
 * @param rule the rule that refused, if the protocol names it
 * @param remaining what is left of the tightest rule, or of the one that refused; null if there is no such figure
 * @param waits the time to retry, by each precision in which it is told
 */
record Told(Set<Outcome> outcomes, String rule, Long remaining, Map<Duration, Duration> waits) {
    static final Duration EXACT = Duration.ofNanos(1);

    private static final Pattern RATE_LIMIT = Pattern.compile("\"(.*)\";r=(\\d+);t=\\d+");

    static Told of(Decision decision) {
        boolean figures = decision.size() > 0 && (decision.allowed() || decision.outcome() == Outcome.LIMITED);
        return new Told(
                Set.of(decision.outcome()),
                decision.outcome() == Outcome.LIMITED ? decision.rejectedBy().name() : null,
                figures
                        ? IntStream.range(0, decision.size())
                                .mapToLong(decision::remaining)
                                .min()
                                .orElseThrow()
                        : null,
                Map.of(EXACT, decision.retryAfter()));
    }

    static Told of(int status, Map<String, String> headers) {
        Outcome outcome = switch (status) {
            case 200 -> Outcome.ALLOWED;
            case 400 -> Outcome.MISSING_KEY;
            case 429 -> headers.containsKey("Retry-After") ? Outcome.LIMITED : Outcome.TOO_COSTLY;
            default -> throw new AssertionError("Status " + status);
        };
        return of(Set.of(outcome), headers);
    }

    static Told of(Set<Outcome> outcomes, Map<String, String> headers) {
        boolean limited = outcomes.contains(Outcome.LIMITED);
        Matcher quota = RATE_LIMIT.matcher(headers.getOrDefault("RateLimit", ""));
        boolean figures = quota.matches() && (limited || outcomes.contains(Outcome.ALLOWED));
        Duration wait = Duration.ofSeconds(Long.parseLong(headers.getOrDefault("Retry-After", "0")));
        return new Told(
                outcomes,
                figures && limited ? quota.group(1) : null,
                figures ? Long.valueOf(quota.group(2)) : null,
                Map.of(Duration.ofSeconds(1), wait));
    }

    Told withWait(Duration precision, Duration wait) {
        Map<Duration, Duration> more = new HashMap<>(waits);
        more.put(precision, wait);
        return new Told(outcomes, rule, remaining, more);
    }

    /** Whether this is the exact answer, with each wait rounded up. Of rules that refuse as long, any may be named. */
    boolean agreesWith(Told exact, boolean oneRule) {
        boolean sameRule = Objects.equals(rule, exact.rule);
        long nanos = exact.waits.get(EXACT).toNanos();
        return outcomes.containsAll(exact.outcomes)
                && (sameRule ? Objects.equals(remaining, exact.remaining) : !oneRule && rule != null)
                && waits.entrySet().stream().allMatch(wait -> {
                    long unit = wait.getKey().toNanos();
                    return wait.getValue().toNanos() == (nanos + unit - 1) / unit * unit;
                });
    }
}
