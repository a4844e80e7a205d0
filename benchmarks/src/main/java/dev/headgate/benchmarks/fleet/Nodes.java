package dev.headgate.benchmarks.fleet;

import dev.headgate.Headgate;
import dev.headgate.annotations.By;
import dev.headgate.benchmarks.load.Fleet;
import dev.headgate.benchmarks.load.Run;
import dev.headgate.benchmarks.load.Workload;
import dev.headgate.config.RedisSettings;
import dev.headgate.health.Health;
import dev.headgate.rule.Rule;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisSentinel;
import dev.headgate.testbed.StandardFleet;
import dev.headgate.testbed.StandardFleet.Region;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Headgate nodes in this JVM, used through the public API. Unless chosen, there are five, with default timings. */
final class Nodes implements Fleet, AutoCloseable {
    static final String HOURLY = "hourly";

    static final String PER_MINUTE = "per-minute";

    /** Room for a node's part of a million users, whatever the heap. */
    private static final long MAX_KEYS = 500_000;

    private final List<Headgate> nodes;

    private Nodes(Stream<Headgate.Builder> builders) {
        nodes =
                builders
                        .map(builder -> CompletableFuture.supplyAsync(builder.maxKeys(MAX_KEYS)::build, Run.THREADS))
                        .toList()
                        .stream()
                        .map(CompletableFuture::join)
                        .toList();
        Poll.until("every node has joined the others", () -> healthy() == nodes.size());
    }

    static Nodes of(StandardFleet fleet) {
        return new Nodes(fleet.regions().stream()
                .map(region -> node(
                        region.name(), masterOf(region).replica(region.replica().uri()))));
    }

    /** Node n is in region n % 5. The settings bring the namespace, and get the addresses here. */
    static Nodes of(StandardFleet fleet, int count, List<Rule> rules, Supplier<RedisSettings.Builder> settings) {
        List<Region> regions = fleet.regions();
        return new Nodes(IntStream.range(0, count)
                .mapToObj(node -> regions.get(node % regions.size()))
                .map(region -> node(
                        region.name(),
                        settings.get()
                                .master(region.masterUri())
                                .replica(region.replica().uri())
                                .expectedNodes(count),
                        rules)));
    }

    /** Stops the replicas, which would each repeat the master's work on the same few cores. */
    static Nodes withoutReplicas(StandardFleet fleet) {
        fleet.regions().forEach(region -> region.replica().kill());
        return new Nodes(fleet.regions().stream().map(region -> node(region.name(), masterOf(region))));
    }

    static Nodes of(RedisSentinel group) {
        return new Nodes(IntStream.range(0, Workload.NODES)
                .mapToObj(i -> node(
                        "zone-" + i,
                        RedisSettings.builder()
                                .sentinels(group.sentinelUris())
                                .masterName(RedisSentinel.MASTER_NAME))));
    }

    private static RedisSettings.Builder masterOf(Region region) {
        return RedisSettings.builder().master(region.masterUri());
    }

    static Headgate.Builder node(String region, RedisSettings.Builder redis) {
        return node(
                region,
                redis.namespace("bench").expectedNodes(Workload.NODES),
                List.of(
                        perUser(PER_MINUTE, Workload.LIMIT, Peers.WINDOW),
                        perUser(HOURLY, Workload.LIMIT, Duration.ofHours(1))));
    }

    private static Headgate.Builder node(String region, RedisSettings.Builder redis, List<Rule> rules) {
        Headgate.Builder node = Headgate.builder()
                .withoutConfig()
                .metrics(new SimpleMeterRegistry())
                .region(region)
                .redis(redis.build());
        rules.forEach(node::rule);
        return node;
    }

    static Rule perUser(String name, int limit, Duration window) {
        return Rule.named(name).limit(limit).per(window).by(By.USER).build();
    }

    @Override
    public boolean admits(int node, String key) {
        return nodes.get(node).tryAcquire(PER_MINUTE, key).allowed();
    }

    Fleet under(String rule) {
        return (node, key) -> nodes.get(node).tryAcquire(rule, key).allowed();
    }

    Headgate get(int node) {
        return nodes.get(node);
    }

    boolean admitsHourly(int node, String key) {
        return nodes.get(node).tryAcquire(HOURLY, key).allowed();
    }

    /** How many nodes are sharing limits, and see the whole fleet. */
    long healthy() {
        return health().filter(health -> health.state() == Health.State.CONNECTED && health.nodes() == nodes.size())
                .count();
    }

    long unreportedKeys() {
        return health().mapToLong(Health::unreportedKeys).sum();
    }

    long failedCalls() {
        return health().mapToLong(Health::failedCalls).sum();
    }

    private Stream<Health> health() {
        return nodes.stream().map(Headgate::health);
    }

    @Override
    public void close() {
        nodes.stream()
                .map(node -> CompletableFuture.runAsync(node::close, Run.THREADS))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
