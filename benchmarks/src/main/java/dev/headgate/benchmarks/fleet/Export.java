package dev.headgate.benchmarks.fleet;

import static dev.headgate.fleet.PeriodUsage.Which.CURRENT;
import static dev.headgate.fleet.PeriodUsage.Which.PREVIOUS;

import dev.headgate.Headgate;
import dev.headgate.Limit;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.config.RedisSettings;
import dev.headgate.fleet.PeriodUsage;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Scratch;
import dev.headgate.testbed.Table;
import java.io.File;
import java.time.Duration;
import java.util.BitSet;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A month of a million customers, used on one node and exported by its successor: alone, and with Redis. */
public final class Export {
    private static final int KEYS = Integer.getInteger("keys", 1_000_000);
    private static final int KEYS_BETWEEN_PAUSES = 10_000;
    private static final int HEAP_SAMPLES = 10;
    private static final String PREFIX = "customer-";

    private Export() {}

    public static void main(String[] args) {
        alone();
        withRedis();
    }

    private static Headgate.Builder plan() {
        return Headgate.builder().configText("rules: [{name: plan, limit: 100000, calendar: month, by: [user]}]");
    }

    private static void alone() {
        try (var history = new Scratch()) {
            Supplier<Headgate> node = () -> plan().settings(settings -> settings.history(history.directory()))
                    .build();
            Table table = table("alone");
            use(node, table);
            File[] files = Objects.requireNonNull(history.directory().toFile().listFiles());
            table.row(
                    "disk per key, B", Stream.of(files).mapToLong(File::length).sum() / KEYS);
            export(node, table);
            table.print();
        }
    }

    private static void withRedis() {
        try (var redis = RedisServer.start("slowlog-log-slower-than 10000", "slowlog-max-len 10000")) {
            Supplier<Headgate> node = () -> plan().redis(RedisSettings.builder()
                            .master(redis.uri())
                            .namespace("export")
                            .slowCall(Duration.ofSeconds(2))
                            .build())
                    .build();
            Table table = table("with Redis");
            var using = new MasterMeter(redis);
            use(node, table);
            table.row("Redis memory per key, with its window, B", using.bytes() / KEYS);
            held(table, "while keys are used", redis, using);
            var exporting = new MasterMeter(redis);
            export(node, table);
            held(table, "during the export", redis, exporting);
            table.print();
        }
    }

    private static Table table(String where) {
        long heap = Runtime.getRuntime().maxMemory() >> 20;
        return new Table(
                "An export of " + Table.format(KEYS) + " keys, " + where + ", in a heap of " + heap + " MB",
                "measure",
                "value");
    }

    private static void held(Table table, String when, RedisServer redis, MasterMeter meter) {
        table.row(
                        "slow log: commands over 10 ms " + when,
                        redis.command("SLOWLOG", "LEN").strip())
                .row("longest script " + when + ", ms", meter.scriptMillis(100))
                .row("Redis CPU per key " + when + ", microseconds", 1e6 * meter.cpuSeconds() / KEYS);
        redis.command("SLOWLOG", "RESET");
    }

    private static void use(Supplier<Headgate> nodes, Table table) {
        try (Headgate node = nodes.get()) {
            Limit plan = node.limit("plan");
            for (int key = 0; key < KEYS; key++) {
                plan.charge(PREFIX + key, usageOf(key));
                if (key % KEYS_BETWEEN_PAUSES == 0 && node.settings().redis() != null) {
                    // Reading waits for the node's deposits, so keys come no faster than Redis takes them.
                    node.operations().usageByKey("plan", PREVIOUS).forEach(none -> {});
                }
            }
            table.row("problems while keys are used", node.health().problems());
        }
    }

    private static long usageOf(int key) {
        return 1L + key % 977;
    }

    private static void export(Supplier<Headgate> nodes, Table table) {
        var start = new Stopwatch();
        try (Headgate node = nodes.get()) {
            table.row("start-up, s", start.seconds());
            var exact = new BitSet(KEYS);
            long lines = 0;
            long before = Backlog.liveHeapBytes();
            long most = before;
            double sampling = 0;
            var clock = new Stopwatch();
            try (Stream<PeriodUsage> all = node.operations().usageByKey("plan", CURRENT)) {
                for (Iterator<PeriodUsage> rest = all.iterator(); rest.hasNext(); ) {
                    PeriodUsage line = rest.next();
                    int key = Integer.parseInt(line.key().substring(PREFIX.length()));
                    exact.set(key, line.used() == usageOf(key));
                    if (lines++ % (KEYS / HEAP_SAMPLES) == 0) {
                        var pause = new Stopwatch();
                        most = Math.max(most, Backlog.liveHeapBytes());
                        sampling += pause.seconds();
                    }
                }
            }
            table.row("lines", lines)
                    .row("keys with their exact usage", exact.cardinality())
                    .row("export, s", clock.seconds() - sampling)
                    .row("live heap before the export, MB", before / 1e6)
                    .row("most live heap that it adds, MB", (most - before) / 1e6);
        }
    }
}
