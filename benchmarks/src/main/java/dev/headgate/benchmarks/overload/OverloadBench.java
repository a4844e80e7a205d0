package dev.headgate.benchmarks.overload;

import dev.headgate.simulation.overload.Answers;
import dev.headgate.simulation.overload.Scenarios;
import dev.headgate.simulation.overload.Scenarios.Scenario;
import dev.headgate.simulation.overload.Stage;
import dev.headgate.simulation.overload.Trial;
import dev.headgate.testbed.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Takes the folder for the plots. The system property {@code stage} is a stage's length in service times. */
public final class OverloadBench {
    private static final int STAGE = Integer.getInteger("stage", 1000);
    private static final int SEEDS = 5;
    private static final List<Peer> UNTUNED = List.of(Peer.HEADGATE, Peer.VEGAS, Peer.GRADIENT2);

    private OverloadBench() {}

    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        List<Peer> best = List.of();
        for (int workers : new int[] {4, 12, 200}) {
            for (int millis : new int[] {2, 20, 500}) {
                List<Peer> chosen = cell(workers, millis);
                best = workers == 12 && millis == 20 ? chosen : best;
            }
        }
        otherServices("Other services under overload: goodput, p99", Scenarios.overloaded(), OverloadBench::flood);
        otherServices("Healthy services: the share that is refused", Scenarios.healthy(), OverloadBench::refusals);
        // Sentinel has one rule for the process, and its other one is a fixed limit like ours.
        List<Peer> peers = best.stream()
                .filter(peer -> !peer.setting().startsWith("maxThread"))
                .toList();
        drawShared(peers, folder.resolve("adaptive-shared.png"));
        realTime(peers, folder.resolve("adaptive.png"));
        System.exit(0); // Sentinel's threads
    }

    /** Returns each limiter with its best setting. */
    private static List<Peer> cell(int workers, int millis) {
        Stage service = Stage.pool(workers, millis / 1000.0);
        List<Stage> stages = Scenarios.overload(service, STAGE);
        Map<String, Result> best = new LinkedHashMap<>();
        for (Peer peer : Peer.settingsFor(service)) {
            best.merge(peer.name(), Result.simulate(peer, stages, 1), BinaryOperator.minBy(Result.BEST));
        }
        Table table = Result.table(workers + " workers, " + millis + " ms, virtual time");
        best.forEach((name, result) -> result.addTo(table, name));
        worst(stages).addTo(table, "Headgate, worst of " + SEEDS + " seeds");
        worst(Scenarios.overload(service, STAGE / 2)).addTo(table, "the same, stages half as long");
        table.print();
        return best.values().stream().map(Result::peer).toList();
    }

    private static Result worst(List<Stage> stages) {
        return LongStream.rangeClosed(1, SEEDS)
                .mapToObj(seed -> Result.simulate(Peer.HEADGATE, stages, seed))
                .reduce(Result::orWorse)
                .orElseThrow();
    }

    private record Runs(List<Stage> stages, List<List<Answers>> bySeed) {}

    private static void otherServices(String title, List<Scenario> scenarios, Function<Runs, String> worst) {
        Table table = new Table(
                title + "; default settings, worst of " + SEEDS + " seeds, virtual time",
                Stream.concat(Stream.of("service"), UNTUNED.stream().map(Peer::name))
                        .toArray(String[]::new));
        for (Scenario scenario : scenarios) {
            List<Object> row = new ArrayList<>(List.of(scenario.name()));
            for (Peer peer : UNTUNED) {
                row.add(worst.apply(new Runs(
                        scenario.stages(),
                        LongStream.rangeClosed(1, SEEDS)
                                .mapToObj(seed -> Result.answers(peer, scenario.stages(), seed))
                                .toList())));
            }
            table.row(row.toArray());
        }
        table.print();
    }

    private static String flood(Runs runs) {
        int last = runs.stages.size() - 1;
        return runs.bySeed.stream()
                .map(answers -> Result.Flood.of(runs.stages.get(last), answers.get(last)))
                .reduce(Result.Flood::orWorse)
                .orElseThrow()
                .toString();
    }

    private static String refusals(Runs runs) {
        double most = runs.bySeed.stream()
                .mapToDouble(
                        all -> (double) all.stream().mapToInt(Answers::refused).sum()
                                / all.stream().mapToInt(Answers::offered).sum())
                .max()
                .orElseThrow();
        return most == 0 ? "0" : String.format(Locale.ROOT, "%.2f%%", 100 * most);
    }

    private static void drawShared(List<Peer> peers, Path file) throws IOException {
        Stage service = Stage.pool(48, 0.02).logNormal(0.3).sharing();
        List<Stage> stages = Scenarios.overload(service, STAGE);
        List<Timeline> lines = new ArrayList<>();
        for (Peer peer : peers) {
            Timeline line = new Timeline(peer.name(), stages);
            Trial trial = new Trial(1, stages);
            trial.run(peer.open().apply(trial::nanos), seconds -> List.of(line.at(seconds)));
            lines.add(line);
        }
        Timeline.draw("Settings for 12 workers, before 48 shared processors", lines, file);
    }

    private static void realTime(List<Peer> peers, Path file) throws IOException {
        List<Stage> stages = Scenarios.overload(Stage.pool(12, 0.02), STAGE);
        System.gc();
        List<RealRun.Lane> lanes = new RealRun(stages).run(peers);
        Table table = Result.table("12 workers, 20 ms, real time");
        lanes.forEach(lane -> Result.of(lane.peer(), stages, lane.answers())
                .addTo(table, lane.peer().name()));
        table.print();
        Timeline.draw(
                "12 workers, 20 ms: calm, 3x the capacity, 60 ms, calm",
                lanes.stream().map(RealRun.Lane::timeline).toList(),
                file);
    }
}
