package dev.headgate.benchmarks.decisions;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.util.Statistics;

/** Runs one benchmark with one set of parameters. The system property {@code forks} buys more certainty. */
final class Jmh {
    /** Longer than the period of reports, so that their cost is in the figure. */
    static final int ACROSS_REPORTS = 34;

    static final int BRIEFLY = 5;

    private static final int FORKS = Integer.getInteger("forks", 2);
    private static final TimeValue ITERATION = TimeValue.milliseconds(150);

    /**
     * Means over all forks.
     *
     * @param spread half the range of the forks' figures, as a part of the mean
     * @param bytes what all threads allocated for each decision
     */
    record Score(double nanos, double spread, double bytes) {}

    private Jmh() {}

    static Score average(Class<?> benchmark, int threads, int iterations, Map<String, ?> parameters) {
        return run(options(benchmark, parameters)
                .mode(Mode.AverageTime)
                .threads(threads)
                .warmupIterations(6)
                .warmupTime(ITERATION)
                .measurementIterations(iterations)
                .measurementTime(ITERATION));
    }

    static Score shots(Class<?> benchmark, Map<String, ?> parameters) {
        return run(options(benchmark, parameters)
                .mode(Mode.SingleShotTime)
                .warmupIterations(6)
                .measurementIterations(8));
    }

    private static ChainedOptionsBuilder options(Class<?> benchmark, Map<String, ?> parameters) {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(benchmark.getName() + "\\.")
                .forks(FORKS)
                // A young generation of fixed size is all in use by the end of the warm-up, and so causes no page
                // faults.
                .jvmArgsAppend("-Xms1g", "-Xmn256m")
                .timeUnit(TimeUnit.NANOSECONDS)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .output("benchmarks/target/jmh.log");
        parameters.forEach((name, value) -> options.param(name, value.toString()));
        return options;
    }

    /** In a brief run one compilation would swamp the mean. A longer one is there to take in the slow spells. */
    private static double typical(Statistics iterations) {
        return iterations.getN() == BRIEFLY ? iterations.getPercentile(50) : iterations.getMean();
    }

    private static Score run(ChainedOptionsBuilder options) {
        try {
            RunResult result = new Runner(options.build()).runSingle();
            var forks = result.getBenchmarkResults().stream()
                    .mapToDouble(fork -> typical(fork.getPrimaryResult().getStatistics()))
                    .summaryStatistics();
            Result<?> bytes = result.getSecondaryResults().get("gc.alloc.rate.norm");
            return new Score(
                    forks.getAverage(),
                    (forks.getMax() - forks.getMin()) / 2 / forks.getAverage(),
                    bytes == null ? Double.NaN : bytes.getScore());
        } catch (RunnerException e) {
            throw new IllegalStateException("A benchmark failed; see benchmarks/target/jmh.log", e);
        }
    }
}
