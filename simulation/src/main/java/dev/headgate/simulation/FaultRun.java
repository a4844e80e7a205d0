package dev.headgate.simulation;

import static dev.headgate.simulation.World.SECOND;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.config.RedisSettings;
import dev.headgate.health.Health.State;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One run in which a seed draws the fleet, the rule, the traffic and the faults. */
final class FaultRun {
    private static final Algorithm[] SHARED_ALGORITHMS = {
        Algorithm.SLIDING_WINDOW, Algorithm.FIXED_WINDOW, Algorithm.TOKEN_BUCKET, Algorithm.CONCURRENCY
    };

    private static final long FAULTS_NANOS = 70 * SECOND;
    /** Long enough for a lease and a cool-down to run out after the last fault has ended. */
    private static final long CALM_NANOS = 75 * SECOND;

    /** After a fault has ended, late messages still arrive, and the nodes report all that they have. */
    private static final long AFTERMATH_NANOS = 10 * SECOND;

    /** What a run found, and how many admissions it judged by the strict ceiling and in all, and how many it owed. */
    record Result(
            long seed,
            String story,
            List<String> violations,
            List<String> falseRefusals,
            long strict,
            long judged,
            long owed) {}

    private final List<String> story = new ArrayList<>();
    private final SplittableRandom random;
    private final World world;
    private final List<User> users = new ArrayList<>();
    private final NavigableSet<Long> losses = new TreeSet<>();
    private final LimitHistory limits;
    private final long windowNanos;
    private Rule rule;
    private long faultsEnd;
    private boolean restarting;

    private FaultRun(VirtualRedis redis, long seed) {
        random = new SplittableRandom(seed);
        int nodes = pick(1, 2, 3, 5, 5, 7, 12);
        List<Long> regions = switch (random.nextInt(5)) {
            case 0 -> World.ALL_NEAR;
            case 1, 2 -> World.STANDARD;
            default -> Stream.generate(this::drawDistance).limit(pick(1, 2, 5)).toList();
        };
        world = new World(
                redis,
                random.nextLong(),
                regions,
                pick(1, 1, 2),
                RedisSettings.builder().expectedNodes(nodes));
        world.start(nodes);
        rule = drawRule();
        world.nodes.forEach(node -> node.adopt(rule));
        windowNanos = rule.algorithm() == Algorithm.CONCURRENCY
                ? 2 * User.HOLD_NANOS
                : rule.per().toNanos();
        limits = new LimitHistory(rule.limit());
        story.add(nodes + " nodes at "
                + regions.stream().map(nanos -> nanos / World.MILLI).toList() + " ms, " + rule);
    }

    static Result run(VirtualRedis redis, long seed) {
        return new FaultRun(redis, seed).play(seed);
    }

    private int pick(int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @SafeVarargs
    private <T> T any(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** From 1 to 300 ms, with as many in another zone as on another continent. */
    private long drawDistance() {
        return random.nextBoolean()
                ? random.nextLong(World.MILLI, 300 * World.MILLI)
                : (long) (World.MILLI * Math.pow(300, random.nextDouble()));
    }

    private Rule drawRule() {
        Algorithm algorithm = random.nextBoolean() ? Algorithm.SLIDING_WINDOW : any(SHARED_ALGORITHMS);
        boolean permits = algorithm == Algorithm.CONCURRENCY;
        int seconds = pick(1, 2, 10, 10, 30, 60);
        int limit = permits || seconds <= 2 ? pick(5, 20) : seconds == 10 ? pick(5, 20, 100) : pick(5, 20, 100, 400);
        RuleBuilder builder = Rule.named("rule").limit(limit).by("user").algorithm(algorithm);
        builder.per(Duration.ofSeconds(permits ? 600 : seconds)).cost(pick(1, 1, 1, 1, 2));
        return builder.consistency(random.nextInt(8) == 0 ? Consistency.EXACT : Consistency.LOCAL_FIRST)
                .build();
    }

    private Result play(long seed) {
        addUser("flooder", any(Shape.OVERLOAD, Shape.OVERLOAD_FAR, Shape.OVERLOAD_HOPPING, Shape.FLOOD));
        addUser("anyone", any(Shape.values()));
        addUser("reader", any(Shape.PAGES, Shape.PAGES_HOPPING, Shape.PAGES_SPRAYED));
        for (int faults = random.nextInt(1, 5); faults > 0; faults--) {
            world.after(random.nextLong(FAULTS_NANOS), this::fault);
        }
        world.runFor(FAULTS_NANOS + 25 * SECOND);
        List<String> violations = new ArrayList<>();
        for (long deadline = Math.max(world.now(), faultsEnd) + CALM_NANOS; !recovered(); world.runFor(SECOND)) {
            if (world.now() > deadline) {
                violations.add("not recovered: "
                        + world.nodes.stream().map(node -> node.engine.health()).toList());
                break;
            }
        }
        List<String> refusals = new ArrayList<>();
        long strict = 0;
        long judged = 0;
        long owed = 0;
        for (User user : users) {
            var ceiling = CeilingAudit.of(world, user, limits, losses);
            var service = ServiceAudit.of(world, user, limits);
            violations.addAll(ceiling.violations());
            refusals.addAll(service.refusals());
            strict += ceiling.strict();
            judged += ceiling.judged();
            owed += service.owed();
        }
        return new Result(seed, String.join("; ", story), violations, refusals, strict, judged, owed);
    }

    private void addUser(String key, Shape shape) {
        long start = random.nextLong(shape.burst() ? FAULTS_NANOS : 20 * SECOND);
        int dearest = random.nextInt(4) == 0 ? (int) Math.max(2, rule.limit() / pick(2, 5, 20)) : 0;
        story.add(key + " " + shape + (dearest > 0 ? " at costs up to " + dearest : "") + " from "
                + (world.now() + start) / World.MILLI);
        Rule first = rule;
        world.after(
                start,
                () -> users.add(new User(world, first, key, shape, windowNanos, FAULTS_NANOS + 20 * SECOND - start)
                        .costsUpTo(dearest)));
    }

    private boolean recovered() {
        return world.now() > faultsEnd
                && world.nodes.stream().allMatch(node -> node.serving && node.node.state() == State.CONNECTED);
    }

    private void fault() {
        long span = random.nextLong(SECOND, 45 * SECOND);
        int place = random.nextInt(world.nodes.size());
        switch (random.nextInt(11)) {
            case 0, 1 ->
                outage("unreliable network", span, () -> unreliable(pick(1, 3, 10) / 100.0), () -> unreliable(0));
            case 2 -> {
                SimulatedLink link = world.nodes.get(place).link;
                outage("node " + place + " cut off", span, () -> link.cut = true, () -> link.cut = false);
            }
            case 3 -> outage("master frozen", span, () -> world.masterDown = true, () -> world.masterDown = false);
            case 4 -> crash(place, random.nextBoolean() ? span : SECOND);
            case 5, 6 -> rollingRestart();
            case 7 -> changeLimit();
            case 8, 9 -> changeLatency();
            default -> loseData();
        }
    }

    private void outage(String what, long span, Runnable begin, Runnable end) {
        world.trouble(world.now(), world.now() + span + AFTERMATH_NANOS);
        during(what, span, begin, end);
    }

    private void changeLatency() {
        int region = random.nextInt(world.regions());
        long distance = drawDistance();
        story.add("region " + region + " moves to " + distance / World.MILLI + " at " + world.now() / World.MILLI);
        world.move(region, distance);
    }

    private void during(String what, long span, Runnable begin, Runnable end) {
        story.add(what + " at " + world.now() / World.MILLI + " for " + span / World.MILLI);
        faultsEnd = Math.max(faultsEnd, world.now() + span);
        begin.run();
        world.after(span, end);
    }

    private void unreliable(double chance) {
        world.loss = chance;
        world.repeats = 2 * chance;
        world.delays = chance;
    }

    private void crash(int place, long span) {
        SimulatedNode node = world.nodes.get(place);
        if (node.serving) {
            during("node " + place + " crashed", span, node::crash, () -> replace(place, () -> {}));
        }
    }

    private void replace(int place, Runnable then) {
        SimulatedNode fresh = world.newNode(place);
        fresh.serving = false;
        fresh.adopt(rule);
        world.nodes.set(place, fresh);
        // As in Engine.awaitJoined, a node serves once it has joined, or after ten seconds.
        Runnable serve = () -> {
            if (!fresh.serving
                    && fresh.crashedAt == Long.MAX_VALUE
                    && world.nodes.get(place).equals(fresh)) {
                fresh.serving = true;
                then.run();
            }
        };
        var _ = fresh.node.joined().thenRun(() -> world.after(0, serve));
        world.after(10 * SECOND, () -> {
            if (!fresh.node.joined().isDone()) {
                fresh.node.joined().complete(null);
            }
        });
    }

    private void rollingRestart() {
        if (!restarting) {
            restarting = true;
            story.add("rolling restart at " + world.now() / World.MILLI);
            restart(0);
        }
    }

    private void restart(int place) {
        if (place == world.nodes.size()) {
            restarting = false;
            return;
        }
        faultsEnd = Math.max(faultsEnd, world.now() + 25 * SECOND);
        SimulatedNode old = world.nodes.get(place);
        if (!old.serving) {
            restart(place + 1);
            return;
        }
        var left = old.stopGracefully();
        // A node that cannot say goodbye in time has, in effect, crashed.
        world.after(15 * SECOND, () -> left.complete(null));
        var _ = left.thenRun(() -> {
            if (old.degraded() || old.link.failing() || !old.left) {
                old.crash();
            }
            world.after(
                    random.nextLong(2 * SECOND),
                    () -> replace(place, () -> world.after(random.nextLong(2 * SECOND), () -> restart(place + 1))));
        });
    }

    private void changeLimit() {
        long limit = Math.max(rule.cost(), rule.limit() * pick(1, 2, 8) / 4);
        rule = rule.toBuilder().limit(limit).build();
        story.add("limit " + limit + " at " + world.now() / World.MILLI);
        limits.change(world.now(), limit);
        for (SimulatedNode node : world.nodes) {
            world.after(random.nextLong(LimitHistory.SPREAD_NANOS), () -> node.adopt(rule));
        }
    }

    private void loseData() {
        boolean all = random.nextBoolean();
        long lag = random.nextLong(all ? 1 : 3 * SECOND);
        Runnable lose = () -> {
            losses.add(world.now());
            (all ? (Runnable) world.redis::forgetAll : (Runnable) world.redis::rollBack).run();
        };
        outage(all ? "master emptied" : "failover", lag, world.redis::snapshot, lose);
    }
}
