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

/** Runs one benchmark with one set of parameters. The system property {@code forks} buys more certainty. */
final class Jmh {
    /** For one key: what it costs does not change with time. */
    static final Length BRIEF = new Length(6, 4);

    /** For many: their counters must grow old, and the time must span a period of reports. */
    static final Length SETTLED = new Length(8, 10);

    private static final int FORKS = Integer.getInteger("forks", 3);
    private static final TimeValue ITERATION = TimeValue.milliseconds(500);

    /** How many iterations a fork runs. */
    record Length(int warmUp, int measured) {}

    /**
     * Means over all forks.
     *
     * @param spread half the range of the forks' figures, as a part of the mean
     * @param bytes what all threads allocated for each decision
     */
    record Score(double nanos, double spread, double bytes) {}

    private Jmh() {}

    static Score average(Class<?> benchmark, int threads, Length length, Map<String, ?> parameters) {
        return run(options(benchmark, parameters, "1g")
                .mode(Mode.AverageTime)
                .threads(threads)
                .warmupIterations(length.warmUp)
                .warmupTime(ITERATION)
                .measurementIterations(length.measured)
                .measurementTime(ITERATION));
    }

    static Score shots(Class<?> benchmark, Map<String, ?> parameters) {
        // The default maxKeys follows the heap, and must hold the keys of all shots.
        return run(options(benchmark, parameters, "3g")
                .mode(Mode.SingleShotTime)
                .warmupIterations(6)
                .measurementIterations(8));
    }

    private static ChainedOptionsBuilder options(Class<?> benchmark, Map<String, ?> parameters, String heap) {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(benchmark.getName() + "\\.")
                // Sentinel is never near the fastest, so its figure decides no ratio.
                .forks(parameters.containsValue(Contender.SENTINEL) ? 1 : FORKS)
                // Fixed and touched beforehand, so that no contender pays for page faults.
                .jvmArgsAppend("-Xms" + heap, "-Xmx" + heap, "-Xmn256m", "-XX:+AlwaysPreTouch")
                .timeUnit(TimeUnit.NANOSECONDS)
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .output("benchmarks/target/jmh.log");
        parameters.forEach((name, value) -> options.param(name, value.toString()));
        return options;
    }

    private static Score run(ChainedOptionsBuilder options) {
        try {
            RunResult result = new Runner(options.build()).runSingle();
            var forks = result.getBenchmarkResults().stream()
                    .mapToDouble(fork -> fork.getPrimaryResult().getScore())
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
