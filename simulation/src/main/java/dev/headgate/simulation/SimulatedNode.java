package dev.headgate.simulation;

import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.health.Health.State;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.Derived;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.KeyParts;
import dev.headgate.internal.engine.Patience;
import dev.headgate.internal.engine.Waiter;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.rule.RuleSpec;
import dev.headgate.internal.share.Node;
import dev.headgate.redis.RedisMaster;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The real engine, on a clock of its own that is minutes off the master's. */
final class SimulatedNode {
    final SimulatedLink link;
    final WatchedMaster master;
    final Node node;
    final Engine engine;
    final String region;
    final World world;

    private final Map<String, RuleSpec> rules = new LinkedHashMap<>();
    private final Map<String, Derived<Chain<Object>>> chains = new HashMap<>();
    boolean serving = true;
    boolean left;

    /** The requests under a concurrency rule that have not ended. */
    int inFlight;

    long crashedAt = Long.MAX_VALUE;

    SimulatedNode(World world, String region, long roundTripNanos) {
        this.world = world;
        this.region = region;

        this.link = new SimulatedLink(world, roundTripNanos);
        this.master = new WatchedMaster(new RedisMaster(world.settings, world.shards, link));
        Clock clock = new SkewedClock();
        Settings settings = Settings.builder()
                .region(region)
                .maxKeys(world.maxKeys)
                .redis(world.settings)
                .build();
        node = new Node(world.random.nextLong(), settings, clock, master);
        engine = new Engine(new LayeredRules(), settings, clock, node);
    }

    boolean degraded() {
        return node.state() == State.DISCONNECTED || node.state() == State.COOLING_DOWN;
    }

    /** Makes a version of a rule the one in force on this node. */
    void adopt(Rule rule) {
        rules.put(rule.name(), ResolvedRule.of(rule).spec());
        engine.book().replace(LayeredRules.Layer.FILE, List.copyOf(rules.values()));
        engine.rules();
    }

    Chain<Object> chain(Rule rule) {
        if (!rules.containsKey(rule.name())) {
            adopt(rule);
        }
        return chains.computeIfAbsent(
                        rule.name(), name -> engine.derive(all -> all.chain(List.of(name), new KeyParts(1))))
                .get();
    }

    CompletableFuture<Decision> request(Rule rule, String key) {
        return request(rule, key, Chain.RULE_COST);
    }

    CompletableFuture<Decision> request(Rule rule, String key, long cost) {
        return Waiter.future(chain(rule).attempt(key, cost, Patience.AS_RULED));
    }

    void crash() {
        serving = false;
        crashedAt = world.now();
        world.crashed.add(this);
        node.stop();
    }

    CompletableFuture<Void> stopGracefully() {
        serving = false;
        CompletableFuture<Void> drained = new CompletableFuture<>();
        awaitDrained(drained);
        return drained.thenCompose(idle -> engine.leave()).thenRun(() -> {
            left = true;
            node.stop();
        });
    }

    /** A container lets its requests end before it stops the application. */
    private void awaitDrained(CompletableFuture<Void> drained) {
        if (inFlight == 0) {
            drained.complete(null);
        } else {
            world.after(50 * World.MILLI, () -> awaitDrained(drained));
        }
    }

    private final class SkewedClock implements Clock {
        private final long aheadNanos = world.random.nextLong(1000 * World.SECOND);
        private final long wallSkewMillis = world.random.nextLong(-300_000, 300_000);

        @Override
        public long nanos() {
            return world.now() + aheadNanos;
        }

        @Override
        public long epochMillis() {
            return world.clock.epochMillis() + wallSkewMillis;
        }

        @Override
        public void schedule(long delayNanos, Runnable task) {
            world.after(delayNanos, task);
        }

        @Override
        public void callBack(Runnable task) {
            task.run();
        }
    }
}
