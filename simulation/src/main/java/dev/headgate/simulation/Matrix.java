package dev.headgate.simulation;

import dev.headgate.config.RedisSettings;
import dev.headgate.rule.Rule;
import dev.headgate.testbed.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Ceiling and Service without faults, for each size of fleet, limit, window and shape of traffic. */
final class Matrix {
    static final List<Integer> NODES = List.of(5, 20, 100);
    static final List<Integer> LIMITS = List.of(5, 100, 1_000, 100_000);
    static final List<Duration> WINDOWS = List.of(Duration.ofSeconds(1), Duration.ofMinutes(1), Duration.ofDays(1));

    enum Fleet {
        STANDARD("Standard fleet"),
        NEAR("Near nodes only"),
        HASTY("Standard fleet with maxWait 0");

        private final String title;

        Fleet(String title) {
            this.title = title;
        }
    }

    /** The outcome of one shape: the part of the reference that was served, the worst window, and those who waited. */
    record Cell(
            Shape shape,
            double service,
            int worst,
            long ceiling,
            double promised,
            List<String> falseRefusals,
            double waited) {
        boolean kept() {
            return worst <= ceiling
                    && falseRefusals.isEmpty()
                    && Math.round(1000 * service) >= Math.round(1000 * promised);
        }

        @Override
        public String toString() {
            String text = String.format(Locale.ROOT, "%.1f / %,d / %.0f", 100 * service, worst, 100 * waited);
            return kept()
                    ? text
                    : "**" + text + (falseRefusals.isEmpty() ? "" : ", " + falseRefusals.size() + " false") + "**";
        }
    }

    private Matrix() {}

    static List<Cell> run(VirtualRedis redis, Fleet fleet, int nodes, int limit, Duration window) {
        // A day at the default period is 17,280 rounds of every node, so its reports are spaced out.
        Duration period = Duration.ofSeconds(window.toDays() > 0 ? 600 : 5);
        var settings = RedisSettings.builder().reportInterval(period).lease(period.multipliedBy(6));
        if (fleet == Fleet.HASTY) {
            settings.maxWait(Duration.ZERO);
        }
        World world = new World(
                        redis, nodes * 31L + limit, fleet == Fleet.NEAR ? World.ALL_NEAR : World.STANDARD, 1, settings)
                .start(nodes);
        Rule rule = Rule.named("matrix").limit(limit).per(window).by("user").build();
        long length = window.toNanos();
        long duration =
                window.toSeconds() == 1 ? (limit > 1_000 ? 8 : 25) * length : (window.toDays() > 0 ? 3 : 5) * length;
        List<List<User>> users = new ArrayList<>();
        for (Shape shape : Shape.values()) {
            // Small limits need many users before a percentage means anything.
            int count = Math.max(1, (shape.burst() ? 1_000 : window.toSeconds() == 1 ? 50 : 300) / limit);
            users.add(new ArrayList<>());
            for (int i = 0; i < count; i++) {
                users.getLast().add(new User(world, rule, shape + "-" + i, shape, length, duration));
            }
        }
        world.runFor(duration + 3 * World.SECOND);
        List<Cell> cells = new ArrayList<>();
        for (Shape shape : Shape.values()) {
            List<User> all = users.get(cells.size());
            double service =
                    all.stream().mapToDouble(user -> user.credit(user.admitted)).sum()
                            / all.stream()
                                    .mapToDouble(user -> user.credit(user.reference))
                                    .sum();
            int worst = all.stream().mapToInt(User::worstWindow).max().orElseThrow();
            List<String> refusals = world.neverWaits()
                    ? List.of()
                    : all.stream()
                            .flatMap(user -> ServiceAudit.of(world, user).refusals().stream())
                            .toList();
            double waited = all.stream()
                            .mapToDouble(user -> (double) user.waited(World.NOTICED_NANOS))
                            .sum()
                    / all.stream().mapToInt(user -> user.calls.size()).sum();
            cells.add(new Cell(
                    shape,
                    service,
                    worst,
                    world.ceiling(rule, limit, 1),
                    promised(world, shape, limit),
                    refusals,
                    waited));
        }
        return cells;
    }

    /** A node that never waits promises nothing of a burst, and less of a limit that is thin. */
    private static double promised(World world, Shape shape, int limit) {
        if (shape.load > 1) {
            return 0.98;
        }
        if (world.neverWaits() && (shape.pages() || shape.burst())) {
            return 0;
        }
        return limit >= 50 * world.nodes.size() ? 0.99 : 0.95;
    }

    /** Prints one table, and returns whether every cell kept its promises. */
    static boolean print(VirtualRedis redis, Fleet fleet, Duration window, List<Integer> fleets, List<Integer> limits) {
        String title = fleet.title + ", window of " + window.toSeconds() + " s";
        Stream<String> shapes = Arrays.stream(Shape.values()).map(shape -> shape.label);
        Table table = new Table(
                title,
                Stream.concat(Stream.of("nodes", "limit", "ceiling"), shapes).toArray(String[]::new));
        boolean kept = true;
        for (int nodes : fleets) {
            for (int limit : limits) {
                List<Cell> cells = run(redis, fleet, nodes, limit, window);
                kept &= cells.stream().allMatch(Cell::kept);
                table.row(Stream.concat(Stream.of(nodes, limit, cells.get(0).ceiling()), cells.stream())
                        .toArray());
            }
        }
        table.print();
        return kept;
    }
}
