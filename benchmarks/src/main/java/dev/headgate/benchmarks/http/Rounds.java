package dev.headgate.benchmarks.http;

import dev.headgate.testbed.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Runs wrk on each case for a second at a time, in shuffled rounds. A case is compared with the first within each round,
 * so that the machine's drift cancels.
 */
final class Rounds {
    private static final int ROUNDS = Integer.getInteger("rounds", 15);

    private record Case(String name, boolean admits, String url, Supplier<Duration> cpu, List<Wrk> runs) {}

    private final List<Case> cases = new ArrayList<>();

    /** @param cpu the processor time that the case's server has used so far */
    void add(String name, boolean admits, String url, Supplier<Duration> cpu) {
        cases.add(new Case(name, admits, url, cpu, new ArrayList<>()));
    }

    void run(String title, int warmUpSeconds) {
        for (int second = 0; second < warmUpSeconds; second++) {
            Case each = cases.get(second % cases.size());
            Wrk.run(each.url, each.cpu);
        }
        List<Case> order = new ArrayList<>(cases);
        for (int round = 0; round < ROUNDS; round++) {
            Collections.shuffle(order, new Random(round));
            order.forEach(each -> each.runs.add(checked(each, Wrk.run(each.url, each.cpu))));
        }
        print(title);
    }

    /** DoSFilter admits a request or two in each second of a flood. */
    private static Wrk checked(Case each, Wrk run) {
        if (each.admits ? run.failures() > 0 : run.failures() < run.requests() * 0.999) {
            throw new IllegalStateException(each.name + ": " + run);
        }
        return run;
    }

    private void print(String title) {
        var table = new Table(
                title + " (medians of " + ROUNDS + " rounds)",
                "case",
                "requests a second",
                "% of no rules",
                "middle half of the rounds",
                "server CPU a request (µs)");
        List<Wrk> bare = cases.get(0).runs;
        for (Case each : cases) {
            IntToDoubleFunction percent = round ->
                    100 * each.runs.get(round).perSecond() / bare.get(round).perSecond();
            table.row(
                    each.name,
                    Math.round(quantile(0.5, round -> each.runs.get(round).perSecond())),
                    quantile(0.5, percent),
                    Math.round(quantile(0.25, percent)) + " to " + Math.round(quantile(0.75, percent)),
                    quantile(0.5, round -> each.runs.get(round).cpuMicros()));
        }
        table.print();
    }

    private static double quantile(double quantile, IntToDoubleFunction ofRound) {
        double[] sorted =
                IntStream.range(0, ROUNDS).mapToDouble(ofRound).sorted().toArray();
        double place = quantile * (ROUNDS - 1);
        return (sorted[(int) Math.floor(place)] + sorted[(int) Math.ceil(place)]) / 2;
    }
}
