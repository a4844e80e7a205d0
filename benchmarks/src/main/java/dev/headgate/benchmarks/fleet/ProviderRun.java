package dev.headgate.benchmarks.fleet;

import dev.headgate.Headgate;
import dev.headgate.benchmarks.load.Promise;
import dev.headgate.benchmarks.load.Run;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.config.RedisSettings;
import dev.headgate.jaxrs.RateLimitClientFilter;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.MockProvider;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Ports;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import dev.headgate.testbed.Table;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.ClientRequestFilter;
import jakarta.ws.rs.client.ClientResponseFilter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.IntStream;

/** Three distant nodes call a provider as fast as they may, through the client filter. The provider does the counting. */
public final class ProviderRun {
    private static final List<Integer> ROUND_TRIP_MILLIS = List.of(80, 100, 150);
    private static final long MILLI = 1_000_000;
    private static final long SECOND = 1_000 * MILLI;
    private static final long ROUND_TRIP = 150 * MILLI;
    private static final int CALLERS_PER_NODE = 10;
    private static final int PAUSES = 3;
    private static final int OPEN_SECONDS = 6;
    private static final int PAUSE_SECONDS = 3;

    private ProviderRun() {}

    public static void main(String[] args) {
        var table = new Table(
                "Three nodes before a provider that allows 100 a second, and orders " + PAUSES + " pauses",
                "rule",
                "calls a second",
                "most in any second",
                "longest from a permit to its answer, ms",
                "last call after the first 429, ms",
                "calls after a round trip");
        Rule recipe = rule().per("1100ms").tolerance(0).build();
        // Here the first calls load the HTTP client and the provider, after they have had their permits.
        measure("per: 1100ms, tolerance: 0%, in a cold JVM", recipe, table);
        boolean kept = measure("per: 1100ms, tolerance: 0%", recipe, table);
        measure("per: 1s", rule().build(), table);
        table.print();
        System.exit(
                Promise.check(
                                "warm and with a margin, at most 105 in any second, and none once a pause has spread",
                                kept)
                        ? 0
                        : 1);
    }

    private static RuleBuilder rule() {
        return Rule.named("provider").limit(100).per("1s");
    }

    private static boolean measure(String name, Rule rule, Table table) {
        List<Long> pausedAt = new ArrayList<>();
        List<Long> calls;
        var longest = new LongAccumulator(Math::max, 0);
        try (var resources = new Resources()) {
            MockProvider provider = resources.add(new MockProvider());
            List<Client> clients = clients(rule, resources);
            clients.forEach(client -> time(client, longest));
            var running = new AtomicBoolean(true);
            var callers = IntStream.range(0, CALLERS_PER_NODE * clients.size())
                    .mapToObj(i -> CompletableFuture.runAsync(
                            () -> call(clients.get(i % clients.size()), provider, running), Run.THREADS))
                    .toList();
            var watch = new Stopwatch();
            for (int round = 0; round < PAUSES; round++) {
                watch.sleepUntil(round * (OPEN_SECONDS + PAUSE_SECONDS + 0.3) + OPEN_SECONDS);
                pausedAt.add(System.nanoTime());
                provider.pauseUntil(pausedAt.get(round) + PAUSE_SECONDS * SECOND);
            }
            watch.sleepUntil(watch.seconds() + PAUSE_SECONDS + OPEN_SECONDS);
            running.set(false);
            callers.forEach(CompletableFuture::join);
            calls = provider.arrivals();
        }
        long most = busiestSecond(calls);
        long served = 0;
        long slowest = 0;
        long late = 0;
        for (long at : pausedAt) {
            served += between(calls, at - 4 * SECOND, at).size();
            List<Long> refused = between(calls, at, at + PAUSE_SECONDS * SECOND);
            slowest = Math.max(slowest, refused.getLast() - refused.get(0));
            late += refused.stream()
                    .filter(call -> call - refused.get(0) > ROUND_TRIP)
                    .count();
        }
        table.row(name, served / (4.0 * PAUSES), most, longest.get() / MILLI, slowest / MILLI, late);
        return most <= 105 && late == 0;
    }

    private static List<Client> clients(Rule rule, Resources resources) {
        RedisServer master = resources.add(RedisServer.start());
        List<Headgate> nodes = new ArrayList<>();
        for (int millis : ROUND_TRIP_MILLIS) {
            DelayProxy path = resources.add(DelayProxy.start(master.port(), Duration.ofMillis(millis)));
            nodes.add(resources.add(Headgate.builder()
                    .withoutConfig()
                    .metrics(new SimpleMeterRegistry())
                    .redis(RedisSettings.builder()
                            .namespace("bench")
                            .master("redis://" + Ports.LOOPBACK + ":" + path.port())
                            .build())
                    .rule(rule)
                    .build()));
        }
        Poll.until(
                "all have joined",
                () -> nodes.stream().allMatch(node -> node.health().nodes() == nodes.size()));
        return nodes.stream()
                .map(node -> resources.add(ClientBuilder.newClient()
                        .register(new RateLimitClientFilter(node.limit(rule.name()), Duration.ofSeconds(30)))))
                .toList();
    }

    /** A margin covers only so much of a delay, so this tells a stalled machine from a limit that was passed. */
    private static void time(Client client, LongAccumulator longest) {
        ClientRequestFilter begin = request -> request.setProperty("permitAt", System.nanoTime());
        ClientResponseFilter end = (request, response) -> {
            if (request.getProperty("permitAt") instanceof Long at) {
                longest.accumulate(System.nanoTime() - at);
            }
        };
        client.register(begin, Priorities.USER + 1).register(end);
    }

    private static void call(Client client, MockProvider provider, AtomicBoolean running) {
        while (running.get()) {
            // A body that is left unread can cost its connection.
            client.target(provider.uri() + "/ok").request().get().readEntity(String.class);
        }
    }

    private static long busiestSecond(List<Long> calls) {
        return calls.stream()
                .mapToLong(at -> between(calls, at, at + SECOND).size())
                .max()
                .orElseThrow();
    }

    private static List<Long> between(List<Long> calls, long from, long to) {
        return calls.stream().filter(at -> at - from >= 0 && at - to < 0).toList();
    }
}
