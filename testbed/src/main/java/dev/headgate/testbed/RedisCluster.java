package dev.headgate.testbed;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Redis Cluster of three masters with equal parts of the slots. */
public final class RedisCluster implements AutoCloseable {
    private static final int MASTERS = 3;
    private static final int SLOTS = 16_384;

    private final Resources resources;
    private final List<RedisServer> masters = new ArrayList<>();

    private RedisCluster(Resources resources) {
        this.resources = resources;
        for (int i = 0; i < MASTERS; i++) {
            RedisServer node = resources.add(RedisServer.startOn(Ports.freeWithBus(), "cluster-enabled yes"));
            var slots = IntStream.range(i * SLOTS / MASTERS, (i + 1) * SLOTS / MASTERS)
                    .mapToObj(Integer::toString);
            node.command(Stream.concat(Stream.of("CLUSTER", "ADDSLOTS"), slots).toArray(String[]::new));
            for (RedisServer earlier : masters) {
                earlier.command("CLUSTER", "MEET", Ports.LOOPBACK, "" + node.port());
            }
            masters.add(node);
        }
        for (RedisServer node : masters) {
            Poll.until(
                    "the cluster has formed",
                    () -> node.command("CLUSTER", "INFO").contains("cluster_state:ok"));
        }
    }

    public static RedisCluster start() {
        var resources = new Resources();
        return resources.setUp(() -> new RedisCluster(resources));
    }

    public List<RedisServer> masters() {
        return List.copyOf(masters);
    }

    /** Starts to move the slot of an existing key, and moves only that key. Running the result moves the rest. */
    public Runnable startMoving(String key) {
        String slot = masters.get(0).command("CLUSTER", "KEYSLOT", key);
        RedisServer from = masters.stream()
                .filter(node -> node.command("EXISTS", key).equals("1"))
                .findFirst()
                .orElseThrow();
        RedisServer to = masters.get((masters.indexOf(from) + 1) % MASTERS);
        String toId = to.command("CLUSTER", "MYID");
        to.command("CLUSTER", "SETSLOT", slot, "IMPORTING", from.command("CLUSTER", "MYID"));
        from.command("CLUSTER", "SETSLOT", slot, "MIGRATING", toId);
        from.migrate(List.of(key), to);
        return () -> {
            from.migrate(
                    from.command("CLUSTER", "GETKEYSINSLOT", slot, "1000")
                            .lines()
                            .toList(),
                    to);
            to.command("CLUSTER", "SETSLOT", slot, "NODE", toId);
            from.command("CLUSTER", "SETSLOT", slot, "NODE", toId);
        };
    }

    public List<String> uris() {
        return masters.stream().map(RedisServer::uri).toList();
    }

    @Override
    public void close() {
        resources.close();
    }
}
