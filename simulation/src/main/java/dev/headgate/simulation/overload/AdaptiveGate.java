package dev.headgate.simulation.overload;

import dev.headgate.Headgate;
import dev.headgate.Limit;
import dev.headgate.annotations.Algorithm;
import dev.headgate.decision.Decision;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** An adaptive rule with no setting, through the public API. */
public final class AdaptiveGate implements Gate {
    private final Limit limit;

    public AdaptiveGate(LongSupplier nanos) {
        this(Rule.named("service").algorithm(Algorithm.ADAPTIVE).build(), nanos);
    }

    /** Takes another rule, to compare with. */
    public AdaptiveGate(Rule rule, LongSupplier nanos) {
        limit = Headgate.builder()
                .withoutConfig()
                .clock(new Timerless(nanos))
                .rule(rule)
                .build()
                .limit(rule.name());
    }

    @Override
    public @Nullable Permit enter() {
        Decision decision = limit.tryAcquire();
        return decision.allowed() ? decision::complete : null;
    }

    /** No decision here waits for a timer, and without any the limiter has nothing to close. */
    private record Timerless(LongSupplier time) implements Clock {
        @Override
        public long nanos() {
            return time.getAsLong();
        }

        @Override
        public long epochMillis() {
            return nanos() / 1_000_000;
        }

        @Override
        public void schedule(long delayNanos, Runnable task) {}

        @Override
        public void callBack(Runnable task) {
            task.run();
        }
    }
}
