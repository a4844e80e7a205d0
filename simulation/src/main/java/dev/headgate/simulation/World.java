package dev.headgate.simulation;

import dev.headgate.annotations.Consistency;
import dev.headgate.config.RedisSettings;
import dev.headgate.rule.Rule;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** One simulated fleet: its clock, its master, its nodes and its source of chance. */
final class World {
    static final long MILLI = 1_000_000;
    static final long SECOND = 1_000 * MILLI;
    /** The round trips of the standard fleet's five regions. */
    static final List<Long> STANDARD = List.of(300_000L, 80 * MILLI, 100 * MILLI, 120 * MILLI, 150 * MILLI);

    static final List<Long> ALL_NEAR = List.of(300_000L);
    /** A wait of this length was for another region. */
    static final long NOTICED_NANOS = 40 * MILLI;

    static final long EPOCH_MILLIS = 1_800_000_000_000L;

    final FakeClock clock = new FakeClock(Instant.ofEpochMilli(EPOCH_MILLIS));
    final VirtualRedis redis;
    final SplittableRandom random;
    final RedisSettings settings;
    final int shards;
    /** The node that serves each place in the fleet now. */
    final List<SimulatedNode> nodes = new ArrayList<>();

    /** The chances that a message is lost, repeated, or held up for seconds. */
    double loss;

    double repeats;
    double delays;
    boolean masterDown;
    long calls;

    /** What a heap of 3 GB gives by default. */
    long maxKeys = 1_000_000;

    final List<SimulatedNode> crashed = new ArrayList<>();
    long longestRoundTrip;

    private record Span(long from, long to) {}

    private final List<Span> troubles = new ArrayList<>();
    private final Map<String, List<Consumer<byte[]>>> subscribers = new HashMap<>();
    private final List<Long> roundTrips;

    World(VirtualRedis redis, long seed, List<Long> roundTrips, int shards, RedisSettings.Builder settings) {
        this.redis = redis;
        this.random = new SplittableRandom(seed);
        this.roundTrips = new ArrayList<>(roundTrips);
        this.longestRoundTrip = Collections.max(roundTrips);
        this.shards = shards;
        this.settings = settings.namespace("sim").master("redis://127.0.0.1").build();
        redis.forgetAll();
    }

    /** Starts nodes, spread over the regions in turn, and lets them agree on their cold shares. */
    World start(int count) {
        for (int place = 0; place < count; place++) {
            nodes.add(newNode(place));
        }
        runFor(10 * SECOND);
        return this;
    }

    SimulatedNode newNode(int place) {
        int region = place % roundTrips.size();
        return new SimulatedNode(this, "region-" + region, roundTrips.get(region));
    }

    /** Returns a node of the farthest region. */
    int farthest() {
        return Math.min(nodes.size(), roundTrips.size()) - 1;
    }

    int regions() {
        return roundTrips.size();
    }

    /** Moves a region to another distance from the master. */
    void move(int region, long roundTripNanos) {
        roundTrips.set(region, roundTripNanos);
        longestRoundTrip = Math.max(longestRoundTrip, roundTripNanos);
        for (int place = region; place < nodes.size(); place += regions()) {
            nodes.get(place).link.roundTripNanos = roundTripNanos;
        }
    }

    /** Notes a time in which the master does not answer every node. */
    void trouble(long from, long to) {
        troubles.add(new Span(from, to));
    }

    boolean troubled(long from, long to) {
        return troubles.stream().anyMatch(span -> span.from <= to && from <= span.to);
    }

    boolean allNear() {
        return longestRoundTrip < 2 * MILLI;
    }

    boolean neverWaits() {
        return settings.maxWait().isZero();
    }

    /** Returns the most that the fleet may admit under a rule, when no request costs more than {@code cost}. */
    long ceiling(Rule rule, long limit, long cost) {
        if (rule.consistency() == Consistency.EXACT || nodes.size() == 1 || (allNear() && !neverWaits())) {
            return limit;
        }
        return limit + Math.max((long) (limit * rule.tolerance() + 1e-9), neverWaits() ? nodes.size() * cost : 0);
    }

    long now() {
        return clock.nanos();
    }

    void after(long nanos, Runnable task) {
        clock.schedule(nanos, task);
    }

    void runFor(long nanos) {
        clock.advance(Duration.ofNanos(nanos));
    }

    boolean chance(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }

    void subscribe(String channel, Consumer<byte[]> subscriber) {
        subscribers.computeIfAbsent(channel, none -> new ArrayList<>()).add(subscriber);
    }

    void publish(String channel, byte[] message) {
        subscribers.getOrDefault(channel, List.of()).forEach(subscriber -> subscriber.accept(message));
    }
}
