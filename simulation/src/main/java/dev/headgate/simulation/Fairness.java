package dev.headgate.simulation;

import static dev.headgate.annotations.Algorithm.FIXED_WINDOW;
import static dev.headgate.annotations.Algorithm.SLIDING_WINDOW;
import static dev.headgate.annotations.Algorithm.TOKEN_BUCKET;
import static dev.headgate.annotations.Priority.CRITICAL;
import static dev.headgate.annotations.Priority.LOW;
import static dev.headgate.annotations.Priority.NORMAL;
import static dev.headgate.simulation.Contest.Pattern.PAGES;
import static dev.headgate.simulation.Contest.Pattern.PULSES;
import static dev.headgate.simulation.Contest.Pattern.RANDOM;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Scope;
import dev.headgate.config.RedisSettings;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import dev.headgate.simulation.Contest.Pattern;
import dev.headgate.simulation.Contest.Sender;
import dev.headgate.testbed.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Measures what a light tenant, or critical traffic, gets of a limit that heavy traffic has made short. */
public final class Fairness {
    private static final Logger NODE_LOG = Logger.getLogger("dev.headgate.internal.share");
    private static final int[] ALL = {0, 1, 2, 3, 4};
    private static final int SEEDS = 3;

    /** Where the traffic to be protected arrives, and where that of the two heavy senders does. */
    enum Placement {
        ALONE("alone", new int[] {0}, new int[] {0}, new int[] {0}),
        EVERYWHERE("all in every region", ALL, ALL, ALL),
        APART("in the farthest region, heavy in two others", new int[] {4}, new int[] {0}, new int[] {2}),
        AMONG("in the farthest region, heavy in all", new int[] {4}, ALL, ALL),
        TOGETHER("all in the farthest region", new int[] {4}, new int[] {4}, new int[] {4}),
        SCATTERED("in every region, heavy in two", ALL, new int[] {1}, new int[] {4});

        final String label;

        @SuppressWarnings("ImmutableEnumChecker") // never written
        private final int[][] places;

        Placement(String label, int[]... places) {
            this.label = label;
            this.places = places;
        }

        World world(VirtualRedis redis, long seed) {
            return new World(redis, seed, World.STANDARD, 2, RedisSettings.builder()).start(this == ALONE ? 1 : 5);
        }

        RuleBuilder rule(Algorithm algorithm) {
            RuleBuilder rule = Rule.named("site").algorithm(algorithm).scope(this == ALONE ? Scope.NODE : Scope.GLOBAL);
            return algorithm == Algorithm.CONCURRENCY
                    ? rule.limit(100)
                    : rule.limit(100).per("1s");
        }
    }

    /** A contest that has been run, with the sender to be protected and the two heavy ones. */
    record Result(Contest contest, Sender light, Sender heavy, Sender other) {}

    private Fairness() {}

    /** 100 a second overall and 60 for each tenant; two tenants send 300 and 100 a second, and one sends 10. */
    static Result tenants(
            World world,
            RuleBuilder site,
            Placement placement,
            Pattern pattern,
            Pattern ofHeavy,
            int warmUp,
            int seconds) {
        Rule rule = site.build();
        Rule each = Rule.named("tenant")
                .limit(60)
                .per("1s")
                .by("tenant")
                .scope(rule.scope())
                .build();
        Contest contest = rule.algorithm() == Algorithm.CONCURRENCY
                ? new Contest(world, warmUp, seconds, rule)
                : new Contest(world, warmUp, seconds, rule, each);
        double scale = scale(rule);
        Sender light = contest.send("light", NORMAL, pattern, 10 * scale, placement.places[0]);
        Sender heavy = contest.send("heavy", NORMAL, ofHeavy, 300 * scale, placement.places[1]);
        Sender other = contest.send("other", NORMAL, ofHeavy, 100 * scale, placement.places[2]);
        return new Result(contest.run(), light, heavy, other);
    }

    /** Half of the limit is critical, a fifth is normal, and low traffic asks for three times the limit. */
    static Result classes(
            World world, RuleBuilder site, Placement placement, Pattern pattern, int warmUp, int seconds) {
        Rule rule = site.build();
        Contest contest = new Contest(world, warmUp, seconds, rule);
        double scale = scale(rule);
        Sender critical = contest.send("", CRITICAL, pattern, 50 * scale, placement.places[0]);
        Sender low = contest.send("", LOW, Pattern.RANDOM, 300 * scale, placement.places[1]);
        Sender normal = contest.send("", NORMAL, Pattern.RANDOM, 20 * scale, placement.places[2]);
        return new Result(contest.run(), critical, low, normal);
    }

    private static double scale(Rule rule) {
        long lasts = rule.algorithm() == Algorithm.CONCURRENCY
                ? Contest.HOLD_NANOS
                : rule.per().toNanos();
        return rule.limit() / 100.0 * World.SECOND / lasts;
    }

    public static void main(String[] args) {
        NODE_LOG.setLevel(Level.OFF);
        try (VirtualRedis redis = new VirtualRedis()) {
            Table table = table("A light tenant beside two heavy ones", "the heavy ones, a second");
            for (Placement placement : List.of(Placement.ALONE, Placement.EVERYWHERE)) {
                new Case("without fairBy", placement, placement.rule(SLIDING_WINDOW))
                        .addTo(table, redis, RANDOM, RANDOM);
            }
            for (Placement placement : Placement.values()) {
                Case fair = new Case(
                        "sliding-window",
                        placement,
                        placement.rule(SLIDING_WINDOW).fairBy("tenant"));
                for (Pattern pattern : List.of(RANDOM, PULSES, PAGES)) {
                    fair.addTo(table, redis, pattern, RANDOM);
                }
                fair.addTo(table, redis, RANDOM, PULSES);
            }
            RuleBuilder queued =
                    Placement.ALONE.rule(SLIDING_WINDOW).fairBy("tenant").queue("500ms");
            for (Pattern pattern : List.of(PULSES, PAGES)) {
                new Case("with queue: 500ms", Placement.ALONE, queued).addTo(table, redis, pattern, RANDOM);
            }
            table.print();
            Table others = table("The other algorithms", "the heavy ones, a second");
            Table classes = table("Critical traffic beside low and normal", "low and normal, a second");
            for (Algorithm algorithm : List.of(SLIDING_WINDOW, FIXED_WINDOW, TOKEN_BUCKET, Algorithm.CONCURRENCY)) {
                String name = algorithm.name().toLowerCase(Locale.ROOT).replace('_', '-');
                for (Placement placement : List.of(Placement.ALONE, Placement.EVERYWHERE, Placement.APART)) {
                    if (algorithm != SLIDING_WINDOW) {
                        new Case(name, placement, placement.rule(algorithm).fairBy("tenant"))
                                .addTo(others, redis, RANDOM, RANDOM);
                    }
                    new Case(name, placement, placement.rule(algorithm).priority())
                            .addTo(classes, redis, RANDOM, RANDOM);
                }
            }
            others.print();
            classes.print();
        }
    }

    private static Table table(String title, String rest) {
        return new Table(title, "rule", "placement", "traffic", "served", "worst seed", "waited", "limit used", rest);
    }

    private record Case(String name, Placement placement, RuleBuilder rule) {
        /** Adds the means of a minute from a cold start, over several seeds. */
        void addTo(Table table, VirtualRedis redis, Pattern pattern, Pattern ofHeavy) {
            List<Result> results = new ArrayList<>();
            for (int seed = 1; seed <= SEEDS; seed++) {
                World world = placement.world(redis, seed);
                results.add(
                        rule.build().priority().isEmpty()
                                ? tenants(world, rule, placement, pattern, ofHeavy, 0, 60)
                                : classes(world, rule, placement, pattern, 0, 60));
            }
            ToDoubleFunction<ToDoubleFunction<Result>> mean =
                    figure -> results.stream().mapToDouble(figure).sum() / SEEDS;
            table.row(
                    name,
                    placement.label,
                    (ofHeavy == RANDOM ? pattern.name() : "heavy " + ofHeavy).toLowerCase(Locale.ROOT),
                    percent(mean.applyAsDouble(result -> result.light.served())),
                    percent(results.stream()
                            .mapToDouble(result -> result.light.served())
                            .min()
                            .orElseThrow()),
                    percent(mean.applyAsDouble(result -> result.light.waited())),
                    percent(mean.applyAsDouble(result -> result.contest.used())),
                    Math.round(mean.applyAsDouble(result -> result.heavy.admittedPerSecond())) + " and "
                            + Math.round(mean.applyAsDouble(result -> result.other.admittedPerSecond())));
        }
    }

    private static String percent(double part) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * part);
    }
}
