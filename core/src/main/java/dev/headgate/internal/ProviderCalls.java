package dev.headgate.internal;

import dev.headgate.Limit;
import dev.headgate.decision.Decision;
import dev.headgate.internal.http.RemoteCalls;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.RetryAfter;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an HTTP client does around each call to a provider, whatever the client: wait for a permit, and obey a 429. */
public final class ProviderCalls {
    private static final int TOO_MANY_REQUESTS = 429;

    private final Limit limit;
    private final Duration timeout;

    public ProviderCalls(Limit limit, Duration timeout) {
        int parts = limit.rule().by().size();
        if (parts > 1) {
            throw new IllegalArgumentException("The rule " + limit.rule().name() + " has a key of " + parts
                    + " parts, but a client gives one; join them, and count by one dimension");
        }
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("A timeout cannot be negative: " + timeout);
        }
        this.limit = limit;
        this.timeout = timeout;
    }

    /** Blocks until the call may be sent, or until it is clear that it may not within the timeout. */
    public Permit begin(@Nullable String key) {
        return new Permit(key, limit.acquire(key, timeout));
    }

    /** One call's leave to be sent, or its refusal. */
    public final class Permit implements AutoCloseable {
        private final @Nullable String key;
        private final Decision decision;

        private Permit(@Nullable String key, Decision decision) {
            this.key = key;
            this.decision = decision;
        }

        public boolean granted() {
            return decision.allowed();
        }

        /** The status that a call which was not sent gets in place of the provider's. */
        public int refusalStatus() {
            return RemoteCalls.status(decision);
        }

        public Map<String, String> refusalHeaders() {
            String rule = Objects.requireNonNull(decision.rejectedBy()).name();
            String wait = RemoteCalls.retryAfter(decision);
            return wait == null
                    ? Map.of("Headgate-Rejected-By", rule)
                    : Map.of("Headgate-Rejected-By", rule, "Retry-After", wait);
        }

        /**
         * Takes the head of the provider's response. Returns whether the permit must be held until the body has ended,
         * which is so while the provider is still writing a body of unknown length.
         */
        public boolean answered(int status, Function<String, @Nullable String> headers) {
            // Before the permit is released, or the next in line would be sent into the pause.
            if (status == TOO_MANY_REQUESTS && decision.size() > 0) {
                var _ = limit.pause(
                        key, RetryAfter.read(headers.apply("Retry-After"), headers.apply("Date"), Instant.now()));
            }
            boolean streams = status / 100 == 2 && status != 204 && headers.apply("Content-Length") == null;
            if (streams && decision.needsCompletion()) {
                return true;
            }
            // A rule that finds its own limit takes a failure for overload, which a 404 is not.
            boolean adapts = ResolvedRule.of(decision.rule(0)).adapts();
            decision.complete(adapts ? status != TOO_MANY_REQUESTS && status < 500 : status < 400);
            return false;
        }

        /** Returns a body that closes this permit once it is closed, or read to its end. */
        public InputStream holdUntilEndOf(InputStream body) {
            return new FilterInputStream(body) {
                @Override
                public int read() throws IOException {
                    return seen(super.read());
                }

                @Override
                public int read(byte[] buffer, int offset, int length) throws IOException {
                    return seen(super.read(buffer, offset, length));
                }

                @Override
                public void close() throws IOException {
                    Permit.this.close();
                    super.close();
                }

                private int seen(int result) {
                    if (result < 0) {
                        Permit.this.close();
                    }
                    return result;
                }
            };
        }

        /** Ends a call that got no response. */
        public void failed() {
            decision.complete(false);
        }

        /** Ends a call whose body has ended. */
        @Override
        public void close() {
            decision.complete(true);
        }
    }
}
