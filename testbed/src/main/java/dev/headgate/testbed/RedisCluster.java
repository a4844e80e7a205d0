package dev.headgate.testbed;

import java.util.ArrayList;
import java.util.List;

/** A Redis Cluster of three masters with equal parts of the slots. */
public final class RedisCluster implements AutoCloseable {
    private static final int MASTERS = 3;
    private static final int SLOTS = 16_384;

    private final Resources resources;
    private final List<RedisServer> masters = new ArrayList<>();

    private RedisCluster(Resources resources) {
        this.resources = resources;
        for (int i = 0; i < MASTERS; i++) {
            String busPort = Integer.toString(Ports.free());
            RedisServer node = resources.add(RedisServer.start("cluster-enabled yes", "cluster-port " + busPort));
            node.command("CLUSTER", "ADDSLOTSRANGE", "" + i * SLOTS / MASTERS, "" + ((i + 1) * SLOTS / MASTERS - 1));
            for (RedisServer earlier : masters) {
                earlier.command("CLUSTER", "MEET", Ports.LOOPBACK, "" + node.port(), busPort);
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

    public List<String> uris() {
        return masters.stream().map(RedisServer::uri).toList();
    }

    @Override
    public void close() {
        resources.close();
    }
}
