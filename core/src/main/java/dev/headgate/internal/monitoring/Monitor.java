package dev.headgate.internal.monitoring;

import dev.headgate.fleet.KeyUsage;
import dev.headgate.fleet.Overview;
import dev.headgate.fleet.Overview.RejectedKey;
import dev.headgate.fleet.Overview.Status;
import dev.headgate.fleet.Overview.Trial;
import dev.headgate.health.Health;
import dev.headgate.internal.engine.CompiledRules;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.KeyView;
import dev.headgate.internal.engine.Observer;
import dev.headgate.internal.engine.Observer.RefusalCause;
import dev.headgate.internal.engine.Tally;
import dev.headgate.internal.live.Json;
import dev.headgate.internal.live.RuleUpdates;
import dev.headgate.internal.live.Store;
import dev.headgate.internal.monitoring.Board.Echo;
import dev.headgate.internal.syntax.Words;
import dev.headgate.live.StoreException;
import dev.headgate.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers this node's pulse, from the tallies and from a fixed number of samples whatever the load. It posts the pulse,
 * and reads those of the others.
 */
public final class Monitor implements Observer {
    /** The time between two pulses. */
    public static final int PERIOD_MILLIS = 2_000;

    private static final int PERIODS_PER_OVERSHOOT = 5;
    private static final int SAMPLES_PER_TURN = 16;

    /** A container's name is in HOSTNAME. The random part tells apart the nodes of one host, and each start. */
    private final String id = Optional.ofNullable(System.getenv("HOSTNAME"))
                    .map(host -> host + "-")
                    .orElse("")
            + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());

    private final Engine engine;
    private final String region;
    private final Clock clock;
    private final @Nullable Board board;
    private final Inspector inspector;
    private final Traffic traffic = new Traffic();
    private final Occupancies occupancies = new Occupancies();
    private final HotKeys hotKeys = new HotKeys();
    private final Rejections rejections = new Rejections();
    private final Overshoot overshoot = new Overshoot();
    private volatile LongConsumer decisionTimes = nanos -> {};
    private volatile Echo echo = new Echo(0, "", "", 0, 0);
    private long periods;

    /** Without a board, the node is alone. */
    public Monitor(Engine engine, String region, Clock clock, @Nullable Board board) {
        this.engine = engine;
        this.region = region;
        this.clock = clock;
        this.board = board;
        this.inspector = new Inspector(engine, region, board);
        engine.onPublication(rules -> traffic.rulesChanged(tallies(rules)));
    }

    /** What stands for this node in the audit log. */
    public String name() {
        return "node " + id + " in " + region;
    }

    public Inspector keys() {
        return inspector;
    }

    /** Asks each rule for its next few requests. */
    public void sample() {
        tallies(engine.rules()).forEach(tally -> tally.sample(this, SAMPLES_PER_TURN));
    }

    private List<Tally> tallies(CompiledRules rules) {
        return Stream.concat(rules.tallies().stream(), Stream.of(engine.blocks().tally()))
                .toList();
    }

    /** To be called once in each period, by one thread. */
    public void endPeriod() {
        traffic.endPeriod(tallies(engine.rules()));
        occupancies.endPeriod(engine.rules().occupancies());
        hotKeys.endPeriod(PERIOD_MILLIS / 1000.0, traffic::inLastPeriod);
        if (board != null && ++periods % PERIODS_PER_OVERSHOOT == 0) {
            overshoot.measure(rejections.newestFirst(region), inspector);
        }
    }

    /** Posts a pulse if there is a fleet, and later has the rules compared with the answer. */
    public void post(RuleUpdates rules) {
        if (board != null) {
            // A failure needs no handling: the next period repeats it, and the breaker reports an outage.
            Pulse pulse = pulse(rules);
            var _ = board.post(id, region, Json.write(pulse), Json.write(pulse.brief()))
                    .thenAccept(answer -> {
                        echo = answer;
                        rules.compare(answer.releaseStamp(), answer.auditMark(), answer.blocksMark());
                    });
        }
    }

    public void withdraw() {
        if (board != null) {
            board.withdraw(id, region);
        }
    }

    /** Waits for the master. If that fails, the result shows this node alone and says why. */
    public Overview overview(RuleUpdates rules, Predicate<RejectedKey> wanted) {
        try {
            return pulses(rules, postings()).overview(wanted);
        } catch (StoreException e) {
            return Pulses.alone(pulse(rules), e.getMessage()).overview(wanted);
        }
    }

    /** Waits for the master, if the rule is shared. */
    public KeyUsage usage(RuleUpdates rules, String rule, String text) {
        KeyView key = inspector.key(rule, text);
        engine.lookups().await(key, text);
        CompletableFuture<Board.Postings> postings = key.place() == null ? null : postings();
        return inspector.usage(rule, key, Store.await(inspector.holdings(key)), pulses(rules, postings));
    }

    private @Nullable CompletableFuture<Board.Postings> postings() {
        return board == null ? null : board.postings();
    }

    private Pulses pulses(RuleUpdates rules, @Nullable CompletableFuture<Board.Postings> asked) {
        if (asked == null) {
            return Pulses.alone(pulse(rules), null);
        }
        Board.Postings postings = Store.await(asked);
        return new Pulses(pulse(rules), postings, null);
    }

    public void onDecisionTime(LongConsumer nanos) {
        decisionTimes = nanos;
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
        Health health = engine.health();
        var status = new Status(
                id,
                region,
                Words.of(health.state()),
                health.far(),
                health.roundTrip().toNanos() / 1e6,
                engine.trackedKeys(),
                health.unreportedKeys(),
                rules.version(),
                Stream.concat(health.problems().stream(), rules.problems().stream())
                        .toList(),
                0);
        List<Trial> trials = engine.rules().all().stream()
                .filter(rule -> rule.rule().cohort().percent() > 0)
                .flatMap(rule -> rule.names().stream().map(traffic::trial))
                .toList();
        List<RejectedKey> latest = rejections.newestFirst(region);
        return new Pulse(
                Json.FORMAT,
                clock.epochMillis(),
                status,
                traffic.requests(),
                traffic.series(),
                occupancies.charts(),
                trials,
                hotKeys.top(),
                latest.stream().filter(Pulse::hasFirstCause).toList(),
                latest.stream().filter(one -> !Pulse.hasFirstCause(one)).toList());
    }

    @Override
    public void requested(String rule, Object key) {
        hotKeys.add(rule, key);
    }

    @Override
    public void rejected(String rule, Object key, RefusalCause cause, int limit, long retryNanos) {
        rejections.add(rule, key, cause, limit, retryNanos, clock.epochMillis());
    }

    @Override
    public void decided(long nanos) {
        decisionTimes.accept(nanos);
    }
}
