package dev.headgate.benchmarks.overload;

import dev.headgate.simulation.overload.Answers;
import dev.headgate.simulation.overload.Scenarios;
import dev.headgate.simulation.overload.Stage;
import dev.headgate.simulation.overload.Trial;
import dev.headgate.testbed.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** How a limiter has done in the four stages of {@link Scenarios#overload}. */
record Result(Peer peer, double before, Flood fast, Flood slow, double after) {
    /** Fewest misses first, and then by the lower goodput. */
    static final Comparator<Result> BEST = Comparator.comparingInt(
                    (Result result) -> result.misses().size())
            .thenComparingDouble(result -> -Math.min(result.fast.goodput, result.slow.goodput));

    /** @param p99 in service times */
    record Flood(double goodput, double p99, double serviceSeconds) {
        static Flood of(Stage stage, Answers answers) {
            double seconds = stage.serviceSeconds();
            return new Flood(Scenarios.goodput(stage, answers), answers.latency(0.99) / seconds, seconds);
        }

        Flood orWorse(Flood other) {
            return new Flood(Math.min(goodput, other.goodput), Math.max(p99, other.p99), serviceSeconds);
        }

        @Override
        public String toString() {
            String millis = Double.isFinite(p99) ? Table.format(p99 * serviceSeconds * 1000) + " ms" : "no answer";
            return percent(goodput) + ", " + millis;
        }
    }

    static Result simulate(Peer peer, List<Stage> stages, long seed) {
        return of(peer, stages, answers(peer, stages, seed));
    }

    static List<Answers> answers(Peer peer, List<Stage> stages, long seed) {
        Trial trial = new Trial(seed, stages);
        return trial.run(peer.open().apply(trial::nanos));
    }

    static Result of(Peer peer, List<Stage> stages, List<Answers> answers) {
        return new Result(
                peer,
                served(stages.get(0), answers.get(0)),
                Flood.of(stages.get(1), answers.get(1)),
                Flood.of(stages.get(2), answers.get(2)),
                served(stages.get(3), answers.get(3)));
    }

    private static double served(Stage stage, Answers answers) {
        return (double) answers.within(Scenarios.DEADLINE * stage.serviceSeconds()) / answers.offered();
    }

    /** The worse of each figure. */
    Result orWorse(Result other) {
        return new Result(
                peer,
                Math.min(before, other.before),
                fast.orWorse(other.fast),
                slow.orWorse(other.slow),
                Math.min(after, other.after));
    }

    static Table table(String title) {
        return new Table(
                title,
                "limiter",
                "setting",
                "served before",
                "goodput, p99",
                "3 times as slow",
                "served after",
                "misses");
    }

    void addTo(Table table, String name) {
        table.row(name, peer.setting(), percent(before), fast, slow, percent(after), String.join(", ", misses()));
    }

    private List<String> misses() {
        List<String> misses = new ArrayList<>();
        miss(misses, before < 0.99, "before");
        miss(misses, fast.goodput < 0.95, "goodput");
        miss(misses, fast.p99 > 3, "p99");
        miss(misses, slow.goodput < 0.95, "slow goodput");
        miss(misses, slow.p99 > 3, "slow p99");
        miss(misses, after < 0.99, "after");
        return misses;
    }

    private static void miss(List<String> misses, boolean missed, String what) {
        if (missed) {
            misses.add(what);
        }
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }
}
