package dev.headgate.benchmarks.decisions;

import dev.headgate.benchmarks.decisions.Jmh.Score;
import dev.headgate.benchmarks.decisions.Variants.Variant;
import dev.headgate.testbed.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The JMH benchmarks, as tables of nanoseconds and of ratios to the fastest peer. */
final class Races {
    private static final List<Contender> ALL = List.of(Contender.values());

    private final List<Contender> contenders;
    private final Table table;

    private Races(String title, List<Contender> contenders) {
        this.contenders = contenders;
        this.table = new Table(
                title + " (ns a decision)",
                Stream.of(
                                Stream.of("case"),
                                contenders.stream().map(contender -> contender.label),
                                Stream.of("times as fast", "with Redis", "bytes allocated"))
                        .flatMap(Function.identity())
                        .toArray(String[]::new));
    }

    static void oneRule(Rate rate, int keys) {
        boolean admitting = rate == Rate.AMPLE;
        var races = new Races("One rule, " + (admitting ? "admitting, " : "rejecting, ") + keys(keys), ALL);
        for (int threads : List.of(1, 2)) {
            races.row(
                    threads == 1 ? "1 thread" : "2 threads",
                    contender -> Jmh.average(
                            OneRule.class,
                            threads,
                            length(keys),
                            Map.of("contender", contender, "keys", keys, "rate", rate)));
        }
        races.table.print();
    }

    static void firstSeen() {
        var races = new Races("One rule, a first-seen key", ALL);
        races.row("1 thread", contender -> Jmh.shots(FirstSeen.class, Map.of("contender", contender)));
        races.table.print();
    }

    static void fiveRules() {
        var races = new Races("Five rules, admitting", List.of(Contender.ALONE, Contender.JOINED, Contender.BUCKET4J));
        for (int keys : List.of(1, 100_000)) {
            races.row(
                    keys(keys),
                    contender -> Jmh.average(
                            FiveRules.class, 1, length(keys), Map.of("contender", contender, "keys", keys)));
        }
        races.table.print();
    }

    static void variants() {
        var table = new Table("Headgate alone, admitting, 1,000 keys", "case", "ns a decision", "bytes allocated");
        for (Variant variant : Variant.values()) {
            Score score = Jmh.average(Variants.class, 1, Jmh.BRIEF, Map.of("variant", variant));
            table.row(variant.label, time(score), Math.round(score.bytes()));
        }
        table.print();
    }

    private void row(String name, Function<Contender, Score> measure) {
        List<Score> scores = contenders.stream().map(measure).toList();
        double fastestPeer =
                scores.stream().skip(2).mapToDouble(Score::nanos).min().orElseThrow();
        List<Object> cells = new ArrayList<>(List.of(name));
        scores.forEach(score -> cells.add(time(score)));
        scores.stream()
                .limit(2)
                .forEach(ours -> cells.add(String.format(Locale.ROOT, "%.2f", fastestPeer / ours.nanos())));
        cells.add(Math.round(scores.get(0).bytes()));
        table.row(cells.toArray());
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
