package dev.headgate.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.redis.Script;
import dev.headgate.redis.Transport;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One node's network: it delays, and at the world's whim loses, repeats and reorders. */
final class SimulatedLink implements Transport {
    private final World world;
    long roundTripNanos;
    private long lastNoticeAt;
    private boolean closed;
    boolean cut;

    /** The tag of a shard whose calls fail at once. */
    @Nullable
    String refusedShard;

    /** When the master last had a message from the node, or -1. */
    long heardAt = -1;

    /** When it last had one before each lease that ran out. */
    final List<Long> lapses = new ArrayList<>();

    SimulatedLink(World world, long roundTripNanos) {
        this.world = world;
        this.roundTripNanos = roundTripNanos;
    }

    @Override
    public CompletableFuture<List<Object>> eval(Script script, List<String> keys, List<byte[]> args) {
        if (refusedShard != null && keys.get(0).contains(refusedShard)) {
            return CompletableFuture.failedFuture(new ConnectException());
        }
        CompletableFuture<List<Object>> reply = new CompletableFuture<>();
        Runnable run = () -> {
            if (!world.masterDown) {
                world.calls++;
                if (heardAt >= 0
                        && world.now() - heardAt > world.settings.lease().toNanos()) {
                    lapses.add(heardAt);
                }
                heardAt = world.now();
                var result = world.redis.eval(script, keys, args, World.EPOCH_MILLIS * 1000 + world.now() / 1000);
                result.published().forEach(pair -> world.publish(new String(pair.get(0), UTF_8), pair.get(1)));
                carry(oneWay(), () -> reply.complete(result.reply()));
            }
        };
        carry(oneWay(), run);
        if (world.chance(world.repeats)) {
            carry(oneWay() + world.random.nextLong(3 * World.SECOND), run);
        }
        return reply;
    }

    boolean failing() {
        return cut || world.masterDown || world.loss > 0;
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
        world.subscribe(channel, message -> {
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
