package dev.headgate.benchmarks.fleet;

import static java.util.stream.Collectors.groupingBy;

import dev.headgate.benchmarks.load.Answers;
import dev.headgate.benchmarks.load.Run;
import dev.headgate.benchmarks.load.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes what each node was sent and admitted in each second, for plotting. */
final class Timeline {
    private static final Path FILE = Path.of("benchmarks", "target", "fleet-timeline.tsv");

    private Timeline() {}

    static void write(List<Map<String, Run>> runsByLimiter) {
        var lines = new ArrayList<>(List.of("workload\tlimiter\tnode\tsecond\tsent\tadmitted"));
        runsByLimiter.forEach(runs -> runs.forEach((limiter, run) -> {
            for (int node = 0; node < Workload.NODES; node++) {
                String prefix = run.workload().name() + "\t" + limiter + "\t" + node + "\t";
                new TreeMap<>(run.await().on(node).all().stream().collect(groupingBy(answer -> (int) answer.asked())))
                        .forEach((second, answers) -> lines.add(
                                prefix + second + "\t" + answers.size() + "\t" + new Answers(answers).admitted()));
            }
        }));
        try {
            Files.write(FILE, lines);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        System.out.println("\nAdmissions by node and second are in " + FILE + ".");
    }
}
