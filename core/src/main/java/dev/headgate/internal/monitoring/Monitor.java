package dev.headgate.internal.monitoring;

import dev.headgate.fleet.KeyUsage;
import dev.headgate.fleet.Overview;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.KeyView;
import dev.headgate.internal.live.Json;
import dev.headgate.internal.live.RuleUpdates;
import dev.headgate.internal.live.Store;
import dev.headgate.internal.monitoring.Board.Echo;
import dev.headgate.internal.monitoring.Pulses.Heard;
import dev.headgate.live.StoreException;
import dev.headgate.time.Clock;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Watches this node, posts its pulse, and reads those of the others. Applications use {@code Operations}. */
public final class Monitor {
    /** The time between two pulses. */
    public static final int PERIOD_MILLIS = 2_000;

    private static final int PERIODS_PER_OVERSHOOT = 5;

    private final Recorder recorder;
    private final Inspector inspector;
    private final Overshoot overshoot;
    private final @Nullable Board board;
    private volatile Echo echo = new Echo(0, "", 0, 0);
    private long periods;

    /** Without a board, the node is alone. */
    public Monitor(Engine engine, String region, Clock clock, @Nullable Board board) {
        this.recorder = new Recorder(engine, region, clock);
        this.inspector = new Inspector(engine, region, board);
        this.overshoot = new Overshoot(recorder, inspector);
        this.board = board;
    }

    /** This node's name among the others, new at each start. */
    public String id() {
        return recorder.id();
    }

    /** Asks each rule for its next few requests. */
    public void sample() {
        recorder.sample();
    }

    /** Publishes the rules, and starts counting a canary and the rest afresh. */
    public void rulesChanged() {
        recorder.rulesChanged();
    }

    /** To be called once in each period, by one thread. */
    public void endPeriod() {
        recorder.endPeriod();
        if (board != null && ++periods % PERIODS_PER_OVERSHOOT == 0) {
            overshoot.measure();
        }
    }

    /** Posts a pulse if there is a fleet, and later has the rules compared with the answer. */
    public void post(RuleUpdates rules) {
        if (board != null) {
            // A failure needs no handling: the next period repeats it, and the breaker reports an outage.
            var unused = board.post(id(), Json.write(pulse(rules))).thenAccept(answer -> {
                echo = answer;
                rules.compare(answer.releaseStamp(), answer.auditMark());
            });
        }
    }

    /** Takes this node's pulse off the board. */
    public void withdraw() {
        if (board != null) {
            board.withdraw(id());
        }
    }

    /** Waits for the master. If that fails, the result shows this node alone and says why. */
    public Overview overview(RuleUpdates rules) {
        Pulse mine = pulse(rules);
        try {
            return Pulses.merge(mine, board == null ? List.of() : others(board), null);
        } catch (StoreException e) {
            return Pulses.merge(mine, List.of(), e.getMessage());
        }
    }

    /** Finds a key by a rule's name and the key's text form. */
    public KeyView key(String rule, String text) {
        return inspector.key(rule, text);
    }

    /** Waits for the master, if the rule is shared. */
    public KeyUsage usage(String rule, String text) {
        return Store.await(inspector.usage(rule, text));
    }

    /** Hands over the time of each sampled decision, in nanoseconds. */
    public void onDecisionTime(LongConsumer listener) {
        recorder.onDecisionTime(listener);
    }

    /** By what fraction of a rule's limit the fleet was last seen to pass it. */
    public double overshoot(String rule) {
        return overshoot.of(rule);
    }

    /** The last answer to a pulse. */
    public Echo echo() {
        return echo;
    }

    private Pulse pulse(RuleUpdates rules) {
        return recorder.pulse(rules.version(), rules.problems());
    }

    private List<Heard> others(Board fleet) {
        return Store.await(fleet.postings()).stream()
                .flatMap(posting -> Json.readAll(List.of(posting.pulse()), Pulse.class).stream()
                        .map(pulse -> new Heard(pulse, posting.ageMillis())))
                .filter(heard -> !heard.pulse().node().id().equals(id()))
                .toList();
    }
}
