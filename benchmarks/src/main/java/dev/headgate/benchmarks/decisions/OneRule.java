package dev.headgate.benchmarks.decisions;

import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A decision on a known key. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields
public class OneRule {
    @Param
    public Contender contender;

    @Param
    public Keeping keeping;

    @Param({"1", "100000"})
    public int keys;

    @Param
    public Rate rate;

    private Admitter gate;
    private String[] cycle;
    private boolean admitting;

    @Setup
    public void open() {
        List<String> users = Traffic.distinct(keys, Traffic::user);
        cycle = Traffic.skewed(users, String[]::new);
        gate = contender.open(rate, keeping);
        admitting = rate == Rate.AMPLE;
        if (admitting) {
            users.forEach(gate::admits);
        } else {
            gate.spend(users);
        }
    }

    @Benchmark
    public void decide(Traffic traffic) {
        Admitter.expect(admitting, gate.admits(cycle[traffic.next()]));
    }

    @TearDown
    public void close() {
        gate.close();
    }
}
