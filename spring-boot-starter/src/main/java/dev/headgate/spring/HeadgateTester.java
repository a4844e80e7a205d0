package dev.headgate.spring;

import dev.headgate.Headgate;
import dev.headgate.health.Health;
import dev.headgate.internal.http.RequestLimiter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Lets a test start clean and move time. It is a bean of Spring's test contexts, and of no others. */
public final class HeadgateTester {
    private static final long RESET_SECONDS = 10;

    private final Headgate headgate;
    private final SkippingClock clock;

    HeadgateTester(Headgate headgate, SkippingClock clock) {
        this.headgate = headgate;
        this.clock = clock;
    }

    /**
     * Forgets the usage, bans and permits of every key that this application has seen, in Redis too. That happens by itself
     * before each test method and after each class.
     */
    public void reset() {
        // A mock has no limiter.
        if (headgate.http() instanceof RequestLimiter limiter) {
            CompletableFuture<Void> inRedis = limiter.engine().rules().reset();
            if (headgate.health().state() != Health.State.DISCONNECTED) {
                // The test may just have stopped its Redis, which is no reason to fail it.
                inRedis.exceptionally(unreachable -> null)
                        .completeOnTimeout(null, RESET_SECONDS, TimeUnit.SECONDS)
                        .join();
            }
        }
    }

    /**
     * Skips ahead in the limiter's time, which otherwise runs as usual. The application's own clocks are not affected.
     *
     * @throws IllegalStateException if the limiter uses Redis, or a clock that the application gave it
     */
    public void advance(Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("A clock cannot go back: " + duration);
        }
        if (headgate.settings().redis() != null) {
            throw new IllegalStateException(
                    "Redis keeps its own time. To move time, set headgate.redis.enabled=false for this test");
        }
        if (!clock.isUsed()) {
            throw new IllegalStateException("The application builds its own Headgate, or gives it a clock. "
                    + "To move time, give the builder a FakeClock and advance that");
        }
        clock.skip(duration);
    }
}
