package dev.headgate.benchmarks.regions;

import dev.headgate.benchmarks.load.Fleet;
import dev.headgate.testbed.Resources;
import dev.headgate.testbed.Scratch;
import dev.headgate.testbed.StandardFleet.Region;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** The example application, once in each region, behind a balancer that passes over a node that is down. */
final class ExampleNodes {
    private static final String CONFIG = """
            region: %s
            dimensions:
              user: header:X-User
            redis:
              master: %s
              replica: %s
              namespace: regions
              expectedNodes: %d
            rules:
            %s""";

    /** A region's node. Requests share the lock and a replacement takes it, so no answer is lost to a stop. */
    private static final class Slot {
        // Fair, so that requests go elsewhere as soon as a replacement is waiting.
        final ReadWriteLock lock = new ReentrantReadWriteLock(true);
        final Path config;
        ExampleNode node;

        Slot(Path config, ExampleNode node) {
            this.config = config;
            this.node = node;
        }
    }

    private final Resources resources;
    private final List<Slot> slots = new ArrayList<>();

    /**
     * Starts the nodes, which end when {@code resources} is closed, and waits until all of them answer.
     *
     * @param rules a YAML list
     */
    ExampleNodes(Path jar, String rules, List<Region> regions, Resources resources) {
        this.resources = resources;
        Scratch scratch = resources.add(new Scratch());
        for (Region region : regions) {
            Path config = scratch.write(
                    region.name() + ".yaml",
                    CONFIG.formatted(
                            region.name(),
                            region.masterUri(),
                            region.replica().uri(),
                            regions.size(),
                            rules.indent(2)));
            slots.add(new Slot(config, resources.add(new ExampleNode(jar, config))));
        }
        slots.forEach(slot -> slot.node.awaitUp());
    }

    /** How to open the first node's dashboard, which shows the whole fleet. */
    String dashboard() {
        return slots.get(0).node.dashboard();
    }

    /** The nodes as a fleet whose requests go to {@code path}, with the key as the user. */
    Fleet at(String path) {
        return (node, user) -> admits(node, path, user);
    }

    private boolean admits(int node, String path, String user) throws IOException, InterruptedException {
        for (int passed = 0; passed < slots.size(); passed++) {
            Slot slot = slots.get((node + passed) % slots.size());
            Lock serving = slot.lock.readLock();
            // Unlike tryLock(), this does not overtake a replacement that is waiting.
            if (serving.tryLock(0, TimeUnit.SECONDS)) {
                try {
                    return slot.node.admits(path, user);
                } finally {
                    serving.unlock();
                }
            }
        }
        throw new IOException("Every node is down");
    }

    /** Drains a node, stops it with SIGTERM, and returns once {@code jar} answers in its place. */
    void replace(int node, Path jar) {
        Slot slot = slots.get(node);
        Lock down = slot.lock.writeLock();
        down.lock();
        try {
            slot.node.stopGracefully();
            slot.node = resources.add(new ExampleNode(jar, slot.config));
            slot.node.awaitUp();
        } finally {
            down.unlock();
        }
    }
}
