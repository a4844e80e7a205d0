package dev.headgate.benchmarks.decisions;

import dev.headgate.Headgate;
import dev.headgate.annotations.By;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.config.Settings;
import dev.headgate.testbed.Table;
import java.lang.management.ManagementFactory;
import java.util.stream.IntStream;

/** Heap per key: the growth of the live heap, the key's own twelve characters included. */
final class Footprint {
    private static final int LIGHT_KEYS = 100_000;
    private static final int BUSY_KEYS = 30_000;
    private static final int FLOOD_KEYS = 10_000_000;
    /** With one round in each slot of the window, more than a log has entries. */
    private static final int BUSY_ROUNDS = 40;

    private Footprint() {}

    static void run() {
        var table = new Table("Heap per key (bytes)", "limiter", "one request", "busiest");
        for (Contender contender : Contender.values()) {
            if (contender == Contender.ALONE_REAL_CLOCK || contender == Contender.JOINED_REAL_CLOCK) {
                continue;
            }
            table.row(contender.label, light(contender), contender.isPeer() ? "the same" : busiest(contender));
        }
        table.print();
    }

    private static long light(Contender contender) {
        try (Admitter gate = contender.open(Rate.AMPLE, Keeping.MAP)) {
            return perKey(gate, LIGHT_KEYS, () -> round(gate, LIGHT_KEYS));
        }
    }

    /** A full log, and enough of its limit used that a joined node tracks the key's demand. */
    private static long busiest(Contender contender) {
        var rule = Rate.AMPLE.rule(Contender.RULE, By.USER).per("20s").limit(10 * BUSY_ROUNDS);
        try (Admitter gate = new OurAdmitter(
                new Instance(contender == Contender.JOINED, Headgate.builder().rule(rule.build())))) {
            return perKey(gate, BUSY_KEYS, () -> {
                for (int i = 0; i < BUSY_ROUNDS; i++) {
                    var round = new Stopwatch();
                    round(gate, BUSY_KEYS);
                    round.sleepUntil(0.09);
                }
            });
        }
    }

    private static long perKey(Admitter gate, int keys, Runnable use) {
        gate.admits("loads the classes");
        long before = liveHeap();
        use.run();
        if (gate instanceof OurAdmitter ours) {
            ours.node.awaitReported();
            new Stopwatch().sleepUntil(0.5); // the last reports are kept until their calls would time out
        }
        return (liveHeap() - before) / keys;
    }

    private static void round(Admitter gate, int keys) {
        IntStream.range(0, keys).forEach(i -> Admitter.expect(true, gate.admits(Traffic.user(i))));
    }

    /** Meant for a small heap. A joined node refuses new keys while they outrun its reports. */
    static void flood() {
        var table = new Table(
                "Ten million new keys of 64 characters, every 100th of 8 KB, in a heap of "
                        + (Runtime.getRuntime().maxMemory() >> 20) + " MB (maxKeys "
                        + Table.format(Settings.builder().build().maxKeys()) + ")",
                "limiter",
                "admitted",
                "most live heap for keys (MB)",
                "spent key still blocked");
        for (Contender contender : new Contender[] {Contender.ALONE, Contender.JOINED}) {
            var rule = Rate.SCARCE.rule(Contender.RULE, By.USER).limit(10).build();
            try (Admitter gate = new OurAdmitter(new Instance(
                    contender == Contender.JOINED, Headgate.builder().rule(rule)))) {
                for (int spent = 0; spent < rule.limit(); ) {
                    spent += gate.admits("spent") ? 1 : 0;
                }
                long before = liveHeap();
                long most = 0;
                long admitted = 0;
                String[] padding = {"k".repeat(8180), "k".repeat(52)};
                for (int i = 0; i < FLOOD_KEYS; i++) {
                    admitted += gate.admits(padding[Math.min(1, i % 100)] + Traffic.user(i)) ? 1 : 0;
                    most = (i + 1) % (FLOOD_KEYS / 5) == 0 ? Math.max(most, liveHeap() - before) : most;
                }
                table.row(contender.label, admitted, most >> 20, gate.admits("spent") ? "no" : "yes");
            }
        }
        table.print();
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
