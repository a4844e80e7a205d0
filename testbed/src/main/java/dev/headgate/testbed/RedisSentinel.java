package dev.headgate.testbed;

import java.util.List;

/** A master, its replica, and a Sentinel that promotes the replica about a second after the master dies. */
public final class RedisSentinel implements AutoCloseable {
    public static final String MASTER_NAME = "main";

    private final Resources resources;
    private final RedisServer master;
    private final RedisServer replica;
    private final RedisServer sentinel;

    private RedisSentinel(Resources resources) {
        this.resources = resources;
        master = resources.add(RedisServer.start());
        // Sentinel looks for replicas at once and then only every 10 s, so the replica comes first.
        replica = resources.add(RedisServer.replicaOf(master.port())).awaitSynced();
        sentinel = resources.add(RedisServer.sentinel(
                "sentinel monitor %s %s %d 1".formatted(MASTER_NAME, Ports.LOOPBACK, master.port()),
                "sentinel down-after-milliseconds " + MASTER_NAME + " 1000",
                "sentinel failover-timeout " + MASTER_NAME + " 3000"));
        Poll.until(
                "Sentinel knows the replica",
                () -> sentinel.command("SENTINEL", "REPLICAS", MASTER_NAME).contains("master-link-status\nok"));
    }

    public static RedisSentinel start() {
        var resources = new Resources();
        return resources.setUp(() -> new RedisSentinel(resources));
    }

    public List<String> sentinelUris() {
        return List.of(sentinel.uri());
    }

    /** The server that started as the master. */
    public RedisServer master() {
        return master;
    }

    /** The server that started as the replica. */
    public RedisServer replica() {
        return replica;
    }

    @Override
    public void close() {
        resources.close();
    }
}
