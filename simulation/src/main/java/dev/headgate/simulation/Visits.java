package dev.headgate.simulation;

import dev.headgate.config.RedisSettings;
import dev.headgate.rule.Rule;
import dev.headgate.testbed.Table;
import dev.headgate.testbed.Visit;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Replays a trace of real visits on standard fleets of several sizes. */
final class Visits {
    private static final double SPREAD_SECONDS = 75;
    private static final int SHARDS = 16;

    /** What became of a trace's requests. */
    record Result(long requests, long served, long falseRefusals, long waited, double p99Millis, double mostMillis) {}

    private Visits() {}

    static Result run(VirtualRedis redis, List<Visit> visits, int nodes, int limit, boolean sticky, boolean waits) {
        var settings = waits ? RedisSettings.builder() : RedisSettings.builder().maxWait(Duration.ZERO);
        World world = new World(redis, nodes * 31L + limit, World.STANDARD, SHARDS, settings).start(nodes);
        Rule rule = Rule.named("visits").limit(limit).per("1m").by("user").build();
        List<User> users = new ArrayList<>();
        double end = 0;
        for (Visit visit : visits) {
            User user =
                    new User(world, rule, "client-" + visit.client(), rule.per().toNanos());
            users.add(user);
            for (int i = 0; i < visit.seconds().size(); i++) {
                int place = visit.node(i, nodes, sticky);
                world.after((long) (visit.seconds().get(i) * World.SECOND), () -> user.send(place, 1));
                end = Math.max(end, visit.seconds().get(i));
            }
        }
        world.runFor((long) (end * World.SECOND) + 5 * World.SECOND);

        List<Call> calls = users.stream().flatMap(user -> user.calls.stream()).toList();
        long[] took = calls.stream()
                .mapToLong(call -> call.answeredAt - call.askedAt)
                .sorted()
                .toArray();
        return new Result(
                calls.size(),
                calls.stream().filter(call -> call.admitted).count(),
                users.stream()
                        .mapToLong(
                                user -> ServiceAudit.of(world, user).refusals().size())
                        .sum(),
                users.stream()
                        .mapToLong(user -> user.waited(World.NOTICED_NANOS))
                        .sum(),
                (double) took[(int) Math.ceil(0.99 * took.length) - 1] / World.MILLI,
                (double) took[took.length - 1] / World.MILLI);
    }

    /** Returns whether there was no false refusal. */
    static boolean print(VirtualRedis redis, Path trace) {
        List<Visit> visits = Visit.read(trace, SPREAD_SECONDS);
        Table table = new Table(
                "Visits, simulated",
                "limit",
                "nodes",
                "routing",
                "false refusals",
                "waited, %",
                "p99, ms",
                "slowest, ms",
                "served with maxWait 0, %");
        boolean kept = true;
        for (int limit : List.of(100, 1_000)) {
            for (int nodes : Matrix.NODES) {
                for (boolean sticky : List.of(true, false)) {
                    Result result = run(redis, visits, nodes, limit, sticky, true);
                    Result hasty = run(redis, visits, nodes, limit, sticky, false);
                    kept &= result.falseRefusals == 0;
                    table.row(
                            limit,
                            nodes,
                            sticky ? "sticky" : "round robin",
                            result.falseRefusals,
                            100.0 * result.waited / result.requests,
                            result.p99Millis,
                            result.mostMillis,
                            100.0 * hasty.served / hasty.requests);
                }
            }
        }
        table.print();
        return kept;
    }
}
