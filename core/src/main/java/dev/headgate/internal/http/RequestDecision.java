package dev.headgate.internal.http;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.http.Visit;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** All that has been decided of one request, as the one decision that its handler sees. */
public final class RequestDecision implements Decision {
    private static final Decision NO_RULE = new Decision() {
        private final Rule rule =
                Rule.named("none").limit(2_000_000_000).per("1ms").build();

        @Override
        public Outcome outcome() {
            return Outcome.ALLOWED;
        }

        @Override
        public int size() {
            return 0;
        }

        @Override
        public Rule rule(int index) {
            return rule;
        }
    };

    /** In the order in which they were made. Only the last can be a refusal. */
    private final List<Decision> parts = new ArrayList<>();

    RequestDecision(@Nullable Decided latest) {
        for (Decided each = latest; each != null; each = each.earlier()) {
            parts.add(0, each.decision());
        }
    }

    /** Takes what an adapter keeps under {@link Visit#ATTRIBUTE}, which is nothing if the limiter has not seen the request. */
    public static Decision of(@Nullable Object visit) {
        return visit instanceof Visit known ? known.decision() : NO_RULE;
    }

    private Decision last() {
        return parts.isEmpty() ? NO_RULE : parts.getLast();
    }

    private <T> T at(int index, BiFunction<Decision, Integer, T> figure) {
        int rest = index;
        for (Decision part : parts.subList(0, Math.max(0, parts.size() - 1))) {
            if (rest < part.size()) {
                return figure.apply(part, rest);
            }
            rest -= part.size();
        }
        return figure.apply(last(), rest);
    }

    @Override
    public Outcome outcome() {
        return last().outcome();
    }

    @Override
    public Duration retryAfter() {
        return last().retryAfter();
    }

    @Override
    public @Nullable Rule rejectedBy() {
        return last().rejectedBy();
    }

    @Override
    public int size() {
        return parts.stream().mapToInt(Decision::size).sum();
    }

    @Override
    public Rule rule(int index) {
        return at(index, Decision::rule);
    }

    @Override
    public long limit(int index) {
        return at(index, Decision::limit);
    }

    @Override
    public long remaining(int index) {
        return at(index, Decision::remaining);
    }

    @Override
    public boolean knowsRemaining(int index) {
        return at(index, Decision::knowsRemaining);
    }

    @Override
    public long resetNanos(int index) {
        return at(index, Decision::resetNanos);
    }

    @Override
    public boolean needsCompletion() {
        return parts.stream().anyMatch(Decision::needsCompletion);
    }

    @Override
    public void complete(boolean success) {
        parts.forEach(part -> part.complete(success));
    }

    @Override
    public void settle(long cost) {
        parts.forEach(part -> part.settle(cost));
    }

    @Override
    public void settle(String rule, long cost) {
        parts.forEach(part -> part.settle(rule, cost));
    }

    @Override
    public void refund() {
        parts.forEach(Decision::refund);
    }

    @Override
    public void close() {
        parts.forEach(Decision::close);
    }
}
