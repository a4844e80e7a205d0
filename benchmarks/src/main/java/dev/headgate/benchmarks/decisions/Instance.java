package dev.headgate.benchmarks.decisions;

import dev.headgate.Headgate;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.config.RedisSettings;
import dev.headgate.health.Health;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.jspecify.annotations.Nullable;

/** Headgate with default settings and metrics on: alone, or joined to a Redis of its own. */
public final class Instance implements AutoCloseable {
    private final @Nullable RedisServer redis;
    private final Headgate headgate;

    public Instance(boolean joined, Headgate.Builder builder) {
        redis = joined ? RedisServer.start() : null;
        headgate = start(builder, redis == null ? null : redis.uri());
        if (joined) {
            Poll.until("the node has joined", () -> headgate.health().state() == Health.State.CONNECTED);
        }
    }

    static Headgate start(Headgate.Builder builder, @Nullable String redisUri) {
        if (redisUri != null) {
            builder.redis(
                    RedisSettings.builder().master(redisUri).namespace("bench").build());
        }
        return builder.withoutConfig().metrics(new SimpleMeterRegistry()).build();
    }

    public Headgate headgate() {
        return headgate;
    }

    /** Waits until Redis has been told of all usage. */
    void awaitReported() {
        Poll.until("all keys are reported", () -> headgate.health().unreportedKeys() == 0);
        // The last reports are still under way, and their timeouts hold on to them for a moment.
        new Stopwatch().sleepUntil(1);
    }

    /** Fails if the node has lost Redis, since it then had less to do. */
    @Override
    public void close() {
        Health.State state = headgate.health().state();
        headgate.close();
        if (redis != null) {
            redis.close();
        }
        if (redis != null && state != Health.State.CONNECTED) {
            throw new IllegalStateException("The node ended " + state);
        }
    }
}
