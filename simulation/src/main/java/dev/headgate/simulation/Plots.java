package dev.headgate.simulation;

import static dev.headgate.simulation.World.MILLI;
import static dev.headgate.simulation.World.SECOND;

import dev.headgate.config.RedisSettings;
import dev.headgate.rule.Rule;
import java.awt.BasicStroke;
import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.CombinedDomainXYPlot;
import org.jfree.chart.plot.SeriesRenderingOrder;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** Draws what the standard fleet admits of one user at 1000 a minute, and where the shares are. */
public final class Plots {
    private static final long MINUTE = 60 * SECOND;
    private static final long STEP_NANOS = 250 * MILLI;
    private static final List<Color> TOTALS = List.of(new Color(0xc0392b), new Color(0xaaaaaa), Color.BLACK);
    private static final List<Color> REGIONS = List.of(
            new Color(0x0072b2), new Color(0xe69f00), new Color(0x009e73), new Color(0xcc79a7), new Color(0x56b4e9));

    private Plots() {}

    static void draw(VirtualRedis redis, Path folder) throws IOException {
        draw(
                redis,
                "80% of the limit, in another region every 20 s",
                Shape.HOPPING,
                false,
                folder.resolve("hopping.png"));
        draw(
                redis,
                "3x the limit; the master is frozen from 130 s to 190 s",
                Shape.OVERLOAD,
                true,
                folder.resolve("overload.png"));
    }

    private static void draw(VirtualRedis redis, String title, Shape shape, boolean outage, Path file)
            throws IOException {
        World world = new World(redis, 1, World.STANDARD, 1, RedisSettings.builder()).start(5);
        Rule rule = Rule.named("plot").limit(1_000).per("1m").by("user").build();
        User user = new User(world, rule, "user", shape, MINUTE, 5 * MINUTE);
        XYSeriesCollection totals = series(List.of("ceiling", "reference", "admitted"));
        XYSeriesCollection shares = series(
                World.STANDARD.stream().map(nanos -> nanos / MILLI + " ms away").toList());
        for (long elapsed = 0; elapsed < 5 * MINUTE; elapsed += STEP_NANOS) {
            world.masterDown = outage && elapsed >= 130 * SECOND && elapsed < 190 * SECOND;
            world.runFor(STEP_NANOS);
            double second = (double) elapsed / SECOND;
            long now = world.now();
            totals.getSeries(0).add(second, (double) world.ceiling(rule, rule.limit(), 1));
            totals.getSeries(1).add(second, user.reference.between(now - MINUTE, now));
            totals.getSeries(2).add(second, user.admitted.between(now - MINUTE, now));
            for (int place = 0; place < world.nodes.size(); place++) {
                shares.getSeries(place)
                        .add(second, world.nodes.get(place).master.share("user"));
            }
        }
        save(title, panel("in the last 60 s", totals, TOTALS), panel("stored share", shares, REGIONS), file);
    }

    /** Draws two panels over one axis of seconds. */
    public static void save(String title, XYPlot upper, XYPlot lower, Path file) throws IOException {
        var both = new CombinedDomainXYPlot(new NumberAxis("seconds"));
        both.add(upper);
        both.add(lower);
        JFreeChart chart = new JFreeChart(title, both);
        chart.setBackgroundPaint(Color.WHITE);
        ChartUtils.saveChartAsPNG(file.toFile(), chart, 900, 520);
        System.out.println("Drew " + file);
    }

    public static XYSeriesCollection series(List<String> names) {
        XYSeriesCollection all = new XYSeriesCollection();
        names.forEach(name -> all.addSeries(new XYSeries(name)));
        return all;
    }

    public static XYPlot panel(String label, XYSeriesCollection data, List<Color> colors) {
        var lines = new XYLineAndShapeRenderer(true, false);
        for (int i = 0; i < colors.size(); i++) {
            lines.setSeriesPaint(i, colors.get(i));
            lines.setSeriesStroke(i, new BasicStroke(1.6f));
        }
        XYPlot panel = new XYPlot(data, null, new NumberAxis(label), lines);
        panel.setSeriesRenderingOrder(SeriesRenderingOrder.FORWARD);
        return panel;
    }
}
