package dev.headgate.simulation;

import static dev.headgate.annotations.Priority.CRITICAL;
import static dev.headgate.annotations.Priority.LOW;
import static dev.headgate.annotations.Priority.NORMAL;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Scope;
import dev.headgate.config.RedisSettings;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import dev.headgate.simulation.Contest.Pattern;
import dev.headgate.simulation.Contest.Sender;
import dev.headgate.testbed.Table;
import java.util.List;
import java.util.Locale;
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
            World world, RuleBuilder site, Placement placement, Pattern pattern, int warmUp, int seconds) {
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
        Sender heavy = contest.send("heavy", NORMAL, Pattern.RANDOM, 300 * scale, placement.places[1]);
        Sender other = contest.send("other", NORMAL, Pattern.RANDOM, 100 * scale, placement.places[2]);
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
            Table tenants = table("A light tenant beside two heavy ones", "light served", "heavy, a second");
            add(tenants, redis, Algorithm.SLIDING_WINDOW, Placement.ALONE, Pattern.RANDOM, "without fairBy");
            for (Placement placement : Placement.values()) {
                for (Pattern pattern : Pattern.values()) {
                    add(tenants, redis, Algorithm.SLIDING_WINDOW, placement, pattern, "fairBy");
                }
            }
            tenants.print();
            Table others = table("The other algorithms", "light served", "heavy, a second");
            Table classes =
                    table("Critical traffic beside normal and low", "critical served", "low and normal, a second");
            for (Algorithm algorithm : List.of(
                    Algorithm.SLIDING_WINDOW, Algorithm.FIXED_WINDOW, Algorithm.TOKEN_BUCKET, Algorithm.CONCURRENCY)) {
                for (Placement placement : List.of(Placement.ALONE, Placement.EVERYWHERE, Placement.APART)) {
                    if (algorithm != Algorithm.SLIDING_WINDOW) {
                        add(others, redis, algorithm, placement, Pattern.RANDOM, "fairBy");
                    }
                    add(classes, redis, algorithm, placement, Pattern.RANDOM, "priority");
                }
            }
            others.print();
            classes.print();
        }
    }

    private static Table table(String title, String served, String rest) {
        return new Table(title, "rule", "placement", "traffic", served, "waited", "limit used", rest, "most at once");
    }

    /** Adds the means of a minute from a cold start, over several seeds. */
    private static void add(
            Table table, VirtualRedis redis, Algorithm algorithm, Placement placement, Pattern pattern, String field) {
        double[] means = new double[5];
        int most = 0;
        for (int seed = 1; seed <= SEEDS; seed++) {
            World world = placement.world(redis, seed);
            RuleBuilder rule = placement.rule(algorithm);
            Result result = field.equals("priority")
                    ? classes(world, rule.priority(), placement, pattern, 0, 60)
                    : tenants(world, field.equals("fairBy") ? rule.fairBy("tenant") : rule, placement, pattern, 0, 60);
            means[0] += 100 * result.light.served() / SEEDS;
            means[1] += 100 * result.light.waited() / SEEDS;
            means[2] += 100 * result.contest.used() / SEEDS;
            means[3] += result.heavy.admittedPerSecond() / SEEDS;
            means[4] += result.other.admittedPerSecond() / SEEDS;
            most = Math.max(most, result.contest.most());
        }
        table.row(
                algorithm.name().toLowerCase(Locale.ROOT).replace('_', '-') + ", " + field,
                placement.label,
                pattern.name().toLowerCase(Locale.ROOT),
                String.format(Locale.ROOT, "%.1f%%", means[0]),
                String.format(Locale.ROOT, "%.0f%%", means[1]),
                String.format(Locale.ROOT, "%.1f%%", means[2]),
                String.format(Locale.ROOT, "%.0f and %.0f", means[3], means[4]),
                most);
    }
}
