package dev.headgate.benchmarks.decisions;

import dev.headgate.benchmarks.decisions.Jmh.Score;
import dev.headgate.benchmarks.decisions.Variants.Variant;
import dev.headgate.testbed.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The JMH benchmarks, as tables of nanoseconds and of ratios to the fastest peer. */
final class Races {
    private static final List<Contender> ALL = List.of(Contender.values());

    private static final List<Integer> THREADS = Stream.of(
                    System.getProperty("threads", "1,2").split(",", -1))
            .map(Integer::valueOf)
            .toList();

    private Races() {}

    static void oneRule(Rate rate, int keys) {
        for (int threads : THREADS) {
            race(
                    "One rule, " + (rate == Rate.AMPLE ? "admitting, " : "rejecting, ") + keys(keys) + threads(threads),
                    ALL,
                    (contender, keeping) -> Jmh.average(
                            OneRule.class,
                            threads,
                            length(keys),
                            Map.of("contender", contender, "keeping", keeping, "keys", keys, "rate", rate)));
        }
    }

    static void firstSeen() {
        race(
                "One rule, a first-seen key",
                ALL,
                (contender, keeping) -> Jmh.shots(FirstSeen.class, Map.of("contender", contender, "keeping", keeping)));
    }

    /** Sentinel is left out: its rules are global, so five of its limiters would be one. */
    static void fiveRules() {
        for (int keys : List.of(1, 100_000)) {
            race(
                    "Five rules, admitting, " + keys(keys),
                    ALL.stream()
                            .filter(contender -> contender != Contender.SENTINEL)
                            .toList(),
                    (contender, keeping) -> Jmh.average(
                            FiveRules.class,
                            1,
                            length(keys),
                            Map.of("contender", contender, "keeping", keeping, "keys", keys)));
        }
    }

    static void variants() {
        var table = new Table("Headgate alone, admitting, 1,000 keys", "case", "ns a decision", "bytes allocated");
        for (Variant variant : Variant.values()) {
            Score score = Jmh.average(Variants.class, 1, Jmh.BRIEF, Map.of("variant", variant));
            table.row(variant.label, time(score), Math.round(score.bytes()));
        }
        table.print();
    }

    private static void race(String title, List<Contender> contenders, BiFunction<Contender, Keeping, Score> measure) {
        record Result(Contender contender, Keeping keeping, Score score) {}
        List<Result> results = new ArrayList<>();
        for (Contender contender : contenders) {
            // One with keys of its own bounds them.
            for (Keeping keeping : contender.hasOwnKeys() ? List.of(Keeping.CACHE) : List.of(Keeping.values())) {
                results.add(new Result(contender, keeping, measure.apply(contender, keeping)));
            }
        }
        var table = new Table(
                title, "limiter", "ns a decision", "bytes", "times the fastest peer", "times the fastest bounded peer");
        for (Result result : results) {
            Function<Predicate<Result>, String> times = among -> result.contender.isPeer()
                    ? ""
                    : String.format(
                            Locale.ROOT,
                            "%.2f",
                            results.stream()
                                            .filter(among.and(peer -> peer.contender.isPeer()))
                                            .mapToDouble(peer -> peer.score.nanos())
                                            .min()
                                            .orElseThrow()
                                    / result.score.nanos());
            table.row(
                    result.contender.label + (result.contender.hasOwnKeys() ? "" : ", " + result.keeping.label),
                    time(result.score),
                    Math.round(result.score.bytes()),
                    times.apply(peer -> true),
                    times.apply(peer -> peer.keeping == Keeping.CACHE));
        }
        table.print();
    }

    private static String threads(int threads) {
        return threads == 1 ? "" : ", " + threads + " threads";
    }

    private static Jmh.Length length(int keys) {
        return keys == 1 ? Jmh.BRIEF : Jmh.SETTLED;
    }

    private static String keys(int keys) {
        return keys == 1 ? "one key" : Table.format(keys) + " keys";
    }

    private static String time(Score score) {
        return Table.format(Math.round(score.nanos())) + " ±" + Math.round(100 * score.spread()) + "%";
    }
}
