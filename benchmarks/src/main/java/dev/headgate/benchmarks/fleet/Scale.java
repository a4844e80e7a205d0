package dev.headgate.benchmarks.fleet;

import static dev.headgate.benchmarks.load.Workload.LIMIT;
import static dev.headgate.benchmarks.load.Workload.NODES;

import dev.headgate.Limits;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.decision.Decision;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.StandardFleet;
import dev.headgate.testbed.Table;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;

/** What many users cost the master, in memory and CPU. Each measurement has a new fleet, and the machine to itself. */
final class Scale {
    private static final int USERS = 1_000_000;
    private static final int USERS_SECONDS = 40;
    private static final int HEAVY_USERS = 2_000;
    private static final int HEAVY_SECONDS = 50;
    private static final int SKEWED_KEYS = 100_000;
    private static final int SKEWED_DECISIONS = 1_000_000;
    private static final int SKEWED_SECONDS = 20;

    /** A little over one report interval. */
    private static final int REPORT_SECONDS = 6;

    private static final int PEER_CALLS_IN_FLIGHT = 64;

    private Scale() {}

    static void run() {
        inFleet(Scale::millionUsers).print();
        inFleet(Scale::heavyUsers).print();
        var cpu = new Table(
                "Redis CPU for 1,000,000 decisions over 100,000 keys of Zipf popularity, at 1000 a minute",
                "limiter",
                "decisions a second",
                "admitted",
                "script calls",
                "Redis CPU per decision, microseconds");
        int[] keys = skewedKeys();
        double ours = inFleet((nodes, meter) -> skewedOnHeadgate(nodes, meter, keys, cpu));
        double few = skewedOnRateLimiter("RRateLimiter, 4 calls in flight", 4, keys, cpu);
        double pipelined = skewedOnRateLimiter("RRateLimiter, 64 calls in flight", PEER_CALLS_IN_FLIGHT, keys, cpu);
        cpu.print();
        System.out.println("\nRRateLimiter takes " + Table.format(few / ours)
                + " times Headgate's Redis CPU with 4 calls in flight, and " + Table.format(pipelined / ours)
                + " times with 64.");
    }

    private static <T> T inFleet(BiFunction<Nodes, MasterMeter, T> measurement) {
        try (var fleet = StandardFleet.start();
                var nodes = Nodes.withoutReplicas(fleet)) {
            return measurement.apply(nodes, new MasterMeter(fleet.master()));
        }
    }

    private static Table millionUsers(Nodes nodes, MasterMeter meter) {
        List<Limits> hourly = limits(nodes, Nodes.HOURLY);
        long heapBefore = Backlog.liveHeapBytes();
        var clock = new Stopwatch();
        // Hourly, so that no user has expired by the time that memory is read.
        int admitted =
                paced(USERS, USERS_SECONDS, user -> hourly.get(user % NODES).tryAcquireAsync("user-" + user));
        double sentAt = clock.seconds();
        long backlog = nodes.unreportedKeys();
        Poll.until("every user is reported", () -> nodes.unreportedKeys() == 0);
        double reportedAt = clock.seconds();
        clock.sleepUntil(reportedAt + 1); // The last reports are still on their way.
        return new Table("A million users with one request each", "measure", "value")
                .row("admitted", admitted)
                .row("new users a second", Math.round(USERS / sentAt))
                .row("users awaiting a report at the last request", backlog)
                .row("all reported, s after the last request", reportedAt - sentAt)
                .row("Redis memory per user, B", meter.bytes() / USERS)
                .row("script calls", meter.scriptCalls())
                .row("Redis CPU per user, microseconds", 1e6 * meter.cpuSeconds() / USERS)
                .row("script time p99, ms", meter.scriptMillis(99))
                .row("longest script, ms", meter.scriptMillis(100))
                .row("calls that failed or were slow", nodes.failedCalls())
                .row("nodes healthy at the end", nodes.healthy())
                .row("node heap per user, B", (Backlog.liveHeapBytes() - heapBefore) / USERS);
    }

    private static Table heavyUsers(Nodes nodes, MasterMeter meter) {
        List<Limits> limits = limits(nodes, Nodes.PER_MINUTE);
        var clock = new Stopwatch();
        int admitted = paced(
                HEAVY_USERS * LIMIT,
                HEAVY_SECONDS,
                i -> limits.get(i / HEAVY_USERS % NODES).tryAcquireAsync("user-" + i % HEAVY_USERS));
        long whileActive = meter.bytes();
        clock.sleepUntil(clock.seconds() + REPORT_SECONDS);
        return new Table(
                        "2,000 users with 1,000 requests each within a minute, over all five nodes", "measure", "value")
                .row("calls that failed or were slow", nodes.failedCalls())
                .row("admitted per user", (double) admitted / HEAVY_USERS)
                .row("Redis memory per user at the last request, B", whileActive / HEAVY_USERS)
                .row("Redis memory per user after the last report, B", meter.bytes() / HEAVY_USERS);
    }

    /** Ranks drawn with a density of 1/rank. */
    private static int[] skewedKeys() {
        var random = new SplittableRandom(1);
        return random.doubles(SKEWED_DECISIONS)
                .mapToInt(uniform -> (int) Math.pow(SKEWED_KEYS + 1, uniform) - 1)
                .toArray();
    }

    private static double skewedOnHeadgate(Nodes nodes, MasterMeter meter, int[] keys, Table table) {
        var clock = new Stopwatch();
        List<Limits> limits = limits(nodes, Nodes.PER_MINUTE);
        int admitted =
                paced(keys.length, SKEWED_SECONDS, i -> limits.get(i % NODES).tryAcquireAsync("user-" + keys[i]));
        double seconds = clock.seconds();
        clock.sleepUntil(seconds + REPORT_SECONDS);
        return addCpuRow(table, "Headgate", seconds, admitted, meter);
    }

    /** The peer is next to Redis, and its keys are created before the meter starts. */
    private static double skewedOnRateLimiter(String name, int inFlight, int[] keys, Table table) {
        try (var redis = RedisServer.start()) {
            RedissonClient client = Peers.client(redis.uri());
            try {
                pipelined(
                        PEER_CALLS_IN_FLIGHT,
                        SKEWED_KEYS,
                        key -> client.getRateLimiter("user-" + key)
                                .trySetRateAsync(RateType.OVERALL, LIMIT, Peers.WINDOW)
                                .toCompletableFuture());
                var meter = new MasterMeter(redis);
                var clock = new Stopwatch();
                int admitted = pipelined(
                        inFlight,
                        keys.length,
                        i -> client.getRateLimiter("user-" + keys[i])
                                .tryAcquireAsync()
                                .toCompletableFuture());
                return addCpuRow(table, name, clock.seconds(), admitted, meter);
            } finally {
                client.shutdown();
            }
        }
    }

    private static double addCpuRow(Table table, String limiter, double seconds, int admitted, MasterMeter meter) {
        double micros = 1e6 * meter.cpuSeconds() / SKEWED_DECISIONS;
        table.row(limiter, Math.round(SKEWED_DECISIONS / seconds), admitted, meter.scriptCalls(), micros);
        return micros;
    }

    private static List<Limits> limits(Nodes nodes, String rule) {
        return IntStream.range(0, NODES)
                .mapToObj(node -> nodes.get(node).limits(rule))
                .toList();
    }

    /** Spreads numbered decisions evenly over the time, and counts those that admit. One that waits delays no other. */
    private static int paced(int count, double seconds, IntFunction<CompletionStage<Decision>> decision) {
        var clock = new Stopwatch();
        return pipelined(count, count, i -> {
            if (i % 100 == 0) {
                clock.sleepUntil(seconds * i / count);
            }
            return decision.apply(i).thenApply(Decision::allowed).toCompletableFuture();
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A call that fails counts as not admitted.
    private static int pipelined(int inFlight, int count, IntFunction<CompletableFuture<Boolean>> call) {
        var slots = new Semaphore(inFlight);
        var admitted = new AtomicInteger();
        for (int i = 0; i < count; i++) {
            slots.acquireUninterruptibly();
            call.apply(i).whenComplete((allowed, failure) -> {
                admitted.addAndGet(failure == null && allowed ? 1 : 0);
                slots.release();
            });
        }
        slots.acquireUninterruptibly(inFlight);
        return admitted.get();
    }
}
