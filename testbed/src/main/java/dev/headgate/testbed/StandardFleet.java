package dev.headgate.testbed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The Redis side of the standard fleet: one master, and five regions at round trips of 0, 80, 100, 120 and 150 ms.
 * Each region has a read-only replica, which follows the master over the same delayed path as the region's nodes.
 */
public final class StandardFleet implements AutoCloseable {
    /** A region, as its nodes see it. The home region reaches the master with no proxy in between. */
    public record Region(String name, Duration roundTrip, String masterUri, RedisServer replica) {}

    private final Resources resources;
    private final RedisServer master;
    private final List<Region> regions = new ArrayList<>();
    private final List<DelayProxy> paths = new ArrayList<>();

    private StandardFleet(Resources resources) {
        this.resources = resources;
        master = resources.add(RedisServer.start());
        addRegion("virginia", Duration.ZERO, master.port());
        addFarRegion("ireland", 80);
        addFarRegion("frankfurt", 100);
        addFarRegion("sao-paulo", 120);
        addFarRegion("tokyo", 150);
        regions.forEach(region -> region.replica().awaitSynced());
    }

    public static StandardFleet start() {
        var resources = new Resources();
        return resources.setUp(() -> new StandardFleet(resources));
    }

    private void addFarRegion(String name, int roundTripMillis) {
        Duration roundTrip = Duration.ofMillis(roundTripMillis);
        DelayProxy path = resources.add(DelayProxy.start(master.port(), roundTrip));
        paths.add(path);
        addRegion(name, roundTrip, path.port());
    }

    private void addRegion(String name, Duration roundTrip, int masterPort) {
        RedisServer replica = resources.add(RedisServer.replicaOf(masterPort));
        regions.add(new Region(name, roundTrip, "redis://" + Ports.LOOPBACK + ":" + masterPort, replica));
    }

    public RedisServer master() {
        return master;
    }

    /** The regions, nearest first. */
    public List<Region> regions() {
        return List.copyOf(regions);
    }

    /** The paths from the four far regions to the master, nearest first. */
    public List<DelayProxy> paths() {
        return List.copyOf(paths);
    }

    @Override
    public void close() {
        resources.close();
    }
}
