package dev.headgate.benchmarks.overload;

import dev.headgate.simulation.Plots;
import dev.headgate.simulation.overload.Answers;
import dev.headgate.simulation.overload.Scenarios;
import dev.headgate.simulation.overload.Stage;
import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jfree.chart.plot.XYPlot;
import org.jfree.data.xy.XYSeriesCollection;

/** One limiter's answers, by the time at which their requests came. The stages are equally long. */
final class Timeline {
    private static final int STEPS_IN_A_STAGE = 20;
    private static final double HIGHEST_LATENCY = 12;
    private static final List<Color> COLORS = Stream.of(
                    0xaaaaaa, 0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7, 0xc0392b, 0x0072b2, 0x8c6d31)
            .map(Color::new)
            .toList();

    private final String name;
    private final List<Stage> stages;
    private final List<Answers> steps;
    private final double stepSeconds;

    Timeline(String name, List<Stage> stages) {
        this.name = name;
        this.stages = stages;
        this.steps = Stream.generate(Answers::new)
                .limit((long) STEPS_IN_A_STAGE * stages.size())
                .toList();
        this.stepSeconds = stages.get(0).seconds() / STEPS_IN_A_STAGE;
    }

    Answers at(double seconds) {
        return steps.get(Math.min(steps.size() - 1, (int) (seconds / stepSeconds)));
    }

    /** Draws the first in black, over the others. */
    static void draw(String title, List<Timeline> lines, Path file) throws IOException {
        List<Timeline> order =
                Stream.concat(lines.stream().skip(1), Stream.of(lines.get(0))).toList();
        List<Color> colors = Stream.concat(COLORS.stream().limit(lines.size() - 1L), Stream.of(Color.BLACK))
                .toList();
        List<String> names = order.stream().map(line -> line.name).toList();
        XYSeriesCollection goodput = Plots.series(names);
        XYSeriesCollection latency = Plots.series(names);
        for (int i = 0; i < order.size(); i++) {
            Timeline line = order.get(i);
            for (int step = 0; step < line.steps.size(); step++) {
                Stage stage = line.stages.get(step / STEPS_IN_A_STAGE).lasting(line.stepSeconds);
                Answers answers = line.steps.get(step);
                double seconds = (step + 0.5) * line.stepSeconds;
                double p99 = answers.latency(0.99) / stage.serviceSeconds();
                goodput.getSeries(i).add(seconds, 100 * Scenarios.goodput(stage, answers));
                latency.getSeries(i).add(seconds, Math.min(2 * HIGHEST_LATENCY, p99));
            }
        }
        XYPlot lower = Plots.panel("p99, in service times", latency, colors);
        lower.getRangeAxis().setRange(0, HIGHEST_LATENCY);
        lower.getRenderer().setDefaultSeriesVisibleInLegend(false);
        Plots.save(title, Plots.panel("goodput, % of capacity", goodput, colors), lower, file);
    }
}
