package dev.headgate.benchmarks.decisions;

import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A decision on a key that nobody has seen. Timed in single shots, so that all contenders grow to the same size. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields
public class FirstSeen {
    private static final int KEYS_PER_SHOT = 50_000;

    @Param
    public Contender contender;

    @Param
    public Keeping keeping;

    private Admitter gate;
    private List<String> fresh;
    private int shots;

    @Setup
    public void open() {
        gate = contender.open(Rate.AMPLE, keeping);
    }

    @Setup(Level.Iteration)
    public void makeKeys() {
        int first = KEYS_PER_SHOT * shots++;
        fresh = Traffic.distinct(KEYS_PER_SHOT, i -> Traffic.user(first + i));
    }

    @Benchmark
    @OperationsPerInvocation(KEYS_PER_SHOT)
    public void decide() {
        for (String key : fresh) {
            Admitter.expect(true, gate.admits(key));
        }
    }

    @TearDown
    public void close() {
        gate.close();
    }
}
