package dev.headgate.benchmarks.simulation;

import dev.headgate.redis.Script;
import dev.headgate.redis.Transport;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One node's network: it delays, and at the world's whim loses, repeats and reorders. */
final class SimulatedLink implements Transport {
    private final World world;
    private final long roundTripNanos;
    private long lastNoticeAt;
    private boolean closed;
    boolean cut;
    /** When the master last had a message from the node, or -1. */
    long heardAt = -1;

    SimulatedLink(World world, long roundTripNanos) {
        this.world = world;
        this.roundTripNanos = roundTripNanos;
    }

    @Override
    public CompletableFuture<List<Object>> eval(Script script, List<String> keys, List<byte[]> args) {
        CompletableFuture<List<Object>> reply = new CompletableFuture<>();
        Runnable run = () -> {
            if (!world.masterDown) {
                world.calls++;
                heardAt = world.now();
                var result = world.redis.eval(script, keys, args, World.EPOCH_MILLIS * 1000 + world.now() / 1000);
                result.published().forEach(world::publish);
                carry(oneWay(), () -> reply.complete(result.reply()));
            }
        };
        carry(oneWay(), run);
        if (world.chance(world.repeats)) {
            carry(oneWay() + world.random.nextLong(3 * World.SECOND), run);
        }
        return reply;
    }

    private long oneWay() {
        return roundTripNanos / 2 + world.random.nextLong(roundTripNanos / 20);
    }

    private void carry(long nanos, Runnable arrive) {
        if (!cut && !world.chance(world.loss)) {
            world.after(nanos + (world.chance(world.delays) ? world.random.nextLong(4 * World.SECOND) : 0), arrive);
        }
    }

    @Override
    public void subscribe(String channel, Consumer<byte[]> listener) {
        world.subscribe(message -> {
            if (!closed) {
                // Replication keeps the order of what is not held up on purpose.
                lastNoticeAt = Math.max(lastNoticeAt, world.now() + oneWay());
                carry(lastNoticeAt - world.now(), () -> listener.accept(message));
            }
        });
    }

    @Override
    public CompletableFuture<Void> ready() {
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public void close() {
        closed = true;
    }
}
