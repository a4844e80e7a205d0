package dev.headgate.simulation;

import dev.headgate.annotations.Algorithm;
import dev.headgate.config.RedisSettings;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.KeyParts;
import dev.headgate.internal.engine.Patience;
import dev.headgate.internal.engine.Waiter;
import dev.headgate.rule.Rule;
import dev.headgate.testbed.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Replays one customer's calls of a language model on the standard fleet. Each reserves its prompt, and is settled with what
 * it has generated when it ends. It is charged to a budget for each minute, and to a month's rule that records the bill.
 */
final class Completions {
    static final String KEY = "customer";

    private static final long FIRST_TOKEN_NANOS = 300 * World.MILLI;
    private static final long TOKEN_NANOS = 25 * World.MILLI;
    private static final long WINDOW_NANOS = 60 * World.SECOND;

    record Completion(long nanos, int prompt, int generated) {}

    /**
     * @param recorded the month's usage, as each node tells it in the end
     * @param peak the most that any window held
     * @param unexplained the most by which a window passed the ceiling and what was unsettled at its last admission
     * @param falseRefusals refusals of a customer who had sent at most 90% of the limit up to the answer, by the true costs
     */
    record Result(int admitted, long trueTotal, List<Long> recorded, long peak, long unexplained, long falseRefusals) {}

    private record Admitted(long at, long settledAt, Completion call) {}

    /** Its times are the trace's. */
    private record Refused(long askedAt, long answeredAt) {}

    private Completions() {}

    static Result run(VirtualRedis redis, List<Completion> calls, Algorithm algorithm, int limit, int nodes) {
        World world = new World(redis, limit + nodes, World.STANDARD, 2, RedisSettings.builder()).start(nodes);
        Rule budget = Rule.named("budget")
                .limit(limit)
                .per("1m")
                .algorithm(algorithm)
                .by("user")
                .build();
        Rule bill =
                Rule.named("bill").limit(2_000_000_000).per("30d").by("user").build();
        List<Chain<Object>> chains = new ArrayList<>();
        for (SimulatedNode node : world.nodes) {
            node.adopt(budget);
            node.adopt(bill);
            chains.add(node.engine.rules().chain(List.of("budget", "bill"), new KeyParts(1)));
        }
        long start = world.now();
        List<Admitted> admitted = new ArrayList<>();
        List<Refused> refused = new ArrayList<>();
        for (Completion call : calls) {
            Chain<Object> chain = chains.get(world.random.nextInt(nodes));
            world.after(call.nanos, () -> {
                var _ = Waiter.future(chain.attempt(KEY, call.prompt, Patience.AS_RULED))
                        .thenAccept(decision -> answer(world, start, call, decision, admitted, refused));
            });
        }
        world.runFor(calls.getLast().nanos + 2 * WINDOW_NANOS);
        var quotas =
                world.nodes.stream().map(node -> node.chain(bill).askQuota(KEY)).toList();
        world.runFor(World.SECOND);

        long ceiling = world.ceiling(budget, limit, 1);
        long peak = 0;
        long unexplained = 0;
        for (int i = 0; i < admitted.size(); i++) {
            long at = admitted.get(i).at;
            long from = algorithm == Algorithm.FIXED_WINDOW
                    ? at - Math.floorMod(World.EPOCH_MILLIS * World.MILLI + at, WINDOW_NANOS) - 1
                    : at - WINDOW_NANOS;
            long held = 0;
            long unsettled = 0;
            for (int j = i; j >= 0 && admitted.get(j).at > from; j--) {
                Admitted one = admitted.get(j);
                held += total(one.call);
                // A settlement is known to all nodes after a message to the master and one back.
                unsettled += one.settledAt + world.longestRoundTrip > at ? one.call.generated : 0;
            }
            peak = Math.max(peak, held);
            unexplained = Math.max(unexplained, held - unsettled - ceiling);
        }
        return new Result(
                admitted.size(),
                sum(admitted, one -> total(one.call)),
                quotas.stream()
                        .map(quota -> bill.limit() - quota.join().remaining())
                        .toList(),
                peak,
                unexplained,
                refused.stream()
                        .filter(one ->
                                sent(calls, one.askedAt) <= 0.9 * limit && sent(calls, one.answeredAt) <= 0.9 * limit)
                        .count());
    }

    private static void answer(
            World world,
            long start,
            Completion call,
            Decision decision,
            List<Admitted> admitted,
            List<Refused> refused) {
        if (decision.allowed()) {
            admitted.add(new Admitted(world.now(), world.now() + duration(call), call));
            world.after(duration(call), () -> decision.settle(total(call)));
        } else if (decision.outcome() != Outcome.TOO_COSTLY) {
            refused.add(new Refused(call.nanos, world.now() - start));
        }
    }

    /** What the customer has asked for in the window up to a time. Generated tokens count from the end of their call. */
    private static long sent(List<Completion> calls, long nanos) {
        return sum(
                calls,
                call -> call.nanos > nanos
                        ? 0
                        : (call.nanos > nanos - WINDOW_NANOS ? call.prompt : 0)
                                + (call.nanos + duration(call) > nanos - WINDOW_NANOS ? call.generated : 0));
    }

    private static long duration(Completion call) {
        return FIRST_TOKEN_NANOS + TOKEN_NANOS * call.generated;
    }

    private static long total(Completion call) {
        return (long) call.prompt + call.generated;
    }

    private static <T> long sum(List<T> items, ToLongFunction<T> amount) {
        return items.stream().mapToLong(amount).sum();
    }

    /** Reads lines of a time, the prompt's tokens and the generated ones, after a heading. Returns whether all held. */
    static boolean print(VirtualRedis redis, Path trace) throws IOException {
        List<Completion> calls = new ArrayList<>();
        LocalDateTime first = null;
        List<String> lines = Files.readAllLines(trace);
        for (String line : lines.subList(1, lines.size())) {
            String[] fields = line.split(",", -1);
            LocalDateTime time = LocalDateTime.parse(fields[0].replace(' ', 'T'));
            first = first == null ? time : first;
            calls.add(new Completion(
                    Duration.between(first, time).toNanos(), Integer.parseInt(fields[1]), Integer.parseInt(fields[2])));
        }
        Table table = new Table(
                "Calls of a language model, simulated",
                "tokens a minute",
                "algorithm",
                "nodes",
                "admitted",
                "true total",
                "recorded",
                "worst window, % of limit",
                "beyond the ceiling and the unsettled",
                "false refusals");
        boolean kept = true;
        for (int limit : List.of(50_000, 300_000, 1_000_000)) {
            for (Algorithm algorithm : List.of(Algorithm.SLIDING_WINDOW, Algorithm.FIXED_WINDOW)) {
                for (int nodes : List.of(5, 20)) {
                    Result result = run(redis, calls, algorithm, limit, nodes);
                    List<Long> recorded = result.recorded.stream().distinct().toList();
                    kept &= recorded.equals(List.of(result.trueTotal)) && result.unexplained == 0;
                    table.row(
                            limit,
                            algorithm == Algorithm.FIXED_WINDOW ? "fixed" : "sliding",
                            nodes,
                            result.admitted,
                            result.trueTotal,
                            recorded.size() == 1 ? recorded.get(0) : recorded,
                            100.0 * result.peak / limit,
                            result.unexplained,
                            result.falseRefusals);
                }
            }
        }
        table.print();
        return kept;
    }
}
