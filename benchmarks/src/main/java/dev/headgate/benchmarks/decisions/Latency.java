package dev.headgate.benchmarks.decisions;

import dev.headgate.Headgate;
import dev.headgate.annotations.By;
import dev.headgate.annotations.Consistency;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Table;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.redisson.Redisson;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Open-loop latency: calls are due at a fixed rate, and each is timed from when it was due. */
final class Latency {
    private static final int KEYS = 1_000_000;
    private static final int CALLERS = 32;
    private static final int CALLS_EACH = 10_000;

    private final Table table;
    private final int perSecond;

    private Latency(String title, int perSecond) {
        this.perSecond = perSecond;
        this.table = new Table(
                title + ", " + Table.format(perSecond) + " calls a second, open loop (µs)",
                "case",
                "p50",
                "p99",
                "p99.9",
                "most",
                "p99.9 of the call alone",
                "GC pauses (ms)");
    }

    /** The empty call shows what the machine itself takes from a spinning thread. */
    static void millionKeys() {
        var latency = new Latency("A million keys under " + collector() + ", asked for evenly", 20_000);
        List<String> keys = Traffic.distinct(KEYS, Traffic::user);
        Random random = new Random(1);
        latency.measure("an empty call, on an idle machine", 1, 3, () -> true);
        for (Contender contender : List.of(Contender.ALONE, Contender.JOINED)) {
            var rule = Rate.AMPLE.rule(Contender.RULE, By.USER).per("1h").limit(1000);
            try (var gate = new OurAdmitter(new Instance(
                    contender == Contender.JOINED, Headgate.builder().rule(rule.build())))) {
                keys.forEach(key -> Admitter.expect(true, gate.admits(key)));
                gate.node.awaitReported();
                System.gc();
                latency.measure(contender.label, 10, 30, () -> gate.admits(keys.get(random.nextInt(KEYS))));
            }
        }
        latency.table.print();
    }

    static void exact() {
        var latency = new Latency("A round trip for each admission, Redis on loopback", 1_000);
        var crowd = new Table("The same key from " + CALLERS + " threads, closed loop", "case", "calls a second");
        var rule = Rate.AMPLE.rule(Contender.RULE, By.USER).consistency(Consistency.EXACT);
        try (var gate = new OurAdmitter(new Instance(true, Headgate.builder().rule(rule.build())))) {
            crowd.row("Headgate, exact", callsPerSecond(() -> gate.admits("user")));
            latency.measureWarm("Headgate, exact", () -> gate.admits("user"));
        }
        try (var redis = RedisServer.start()) {
            var config = new Config();
            config.useSingleServer().setAddress(redis.uri());
            RedissonClient client = Redisson.create(config);
            try {
                RRateLimiter limiter = client.getRateLimiter("user");
                limiter.trySetRate(RateType.OVERALL, Rate.AMPLE.limit, Rate.AMPLE.per);
                crowd.row("Redisson RRateLimiter", callsPerSecond(limiter::tryAcquire));
                latency.measureWarm("Redisson RRateLimiter", limiter::tryAcquire);
            } finally {
                client.shutdown();
            }
        }
        latency.table.print();
        crowd.print();
    }

    private static long callsPerSecond(BooleanSupplier call) {
        long start = System.nanoTime();
        IntStream.range(0, CALLERS)
                .mapToObj(caller -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, CALLS_EACH).forEach(i -> Admitter.expect(true, call.getAsBoolean())),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        return 1_000_000_000L * CALLERS * CALLS_EACH / (System.nanoTime() - start);
    }

    private void measureWarm(String name, BooleanSupplier call) {
        IntStream.range(0, 15_000).forEach(i -> Admitter.expect(true, call.getAsBoolean()));
        measure(name, 2, 8, call);
    }

    private void measure(String name, int warmUpSeconds, int seconds, BooleanSupplier call) {
        long[] sinceDue = new long[perSecond * seconds];
        long[] inCall = new long[sinceDue.length];
        drive(call, perSecond * warmUpSeconds, sinceDue, inCall);
        long collecting = collectingMillis();
        drive(call, sinceDue.length, sinceDue, inCall);
        collecting = collectingMillis() - collecting;
        Arrays.sort(sinceDue);
        Arrays.sort(inCall);
        table.row(
                name,
                micros(sinceDue, 0.5),
                micros(sinceDue, 0.99),
                micros(sinceDue, 0.999),
                micros(sinceDue, 1),
                micros(inCall, 0.999),
                collecting);
    }

    /** Spins between calls, since waking from a sleep takes longer than what is measured. */
    private void drive(BooleanSupplier call, int calls, long[] sinceDue, long[] inCall) {
        long first = System.nanoTime();
        for (int i = 0; i < calls; i++) {
            long due = first + i * 1_000_000_000L / perSecond;
            long start = System.nanoTime();
            while (start - due < 0) {
                start = System.nanoTime();
            }
            Admitter.expect(true, call.getAsBoolean());
            long end = System.nanoTime();
            sinceDue[i] = end - due;
            inCall[i] = end - start;
        }
    }

    private static double micros(long[] sorted, double quantile) {
        return sorted[(int) Math.ceil(quantile * sorted.length) - 1] / 1e3;
    }

    private static String collector() {
        return ManagementFactory.getGarbageCollectorMXBeans().get(0).getName().split(" ", -1)[0];
    }

    private static long collectingMillis() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .filter(bean -> !bean.getName().endsWith("Cycles"))
                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                .sum();
    }
}
