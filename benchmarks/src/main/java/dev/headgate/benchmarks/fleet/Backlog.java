package dev.headgate.benchmarks.fleet;

import dev.headgate.Headgate;
import dev.headgate.config.RedisSettings;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Table;
import java.lang.management.ManagementFactory;

/** Shows what a node holds on to while ever more keys go unreported. */
final class Backlog {
    private static final int MAX_KEYS = 50_000;
    private static final int KEYS_PER_STEP = 250_000;
    private static final int STEPS = 4;

    private Backlog() {}

    static void run() {
        var table = new Table(
                "One node with maxKeys 50,000 and a frozen master",
                "new keys seen",
                "admitted",
                "keys awaiting a report",
                "heap growth, MB");
        try (var master = RedisServer.start();
                Headgate node = Nodes.node("home", RedisSettings.builder().master(master.uri()))
                        .maxKeys(MAX_KEYS)
                        .build()) {
            master.freeze();
            long before = liveHeapBytes();
            int admitted = 0;
            for (int seen = 1; seen <= STEPS * KEYS_PER_STEP; seen++) {
                admitted += node.tryAcquire(Nodes.HOURLY, "user-" + seen).allowed() ? 1 : 0;
                if (seen % KEYS_PER_STEP == 0) {
                    table.row(seen, admitted, node.health().unreportedKeys(), (liveHeapBytes() - before) / 1e6);
                }
            }
            master.thaw();
        }
        table.print();
    }

    static long liveHeapBytes() {
        var memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }
}
