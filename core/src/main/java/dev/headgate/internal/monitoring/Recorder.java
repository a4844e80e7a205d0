package dev.headgate.internal.monitoring;

import dev.headgate.fleet.Overview.RejectedKey;
import dev.headgate.fleet.Overview.Status;
import dev.headgate.fleet.Overview.Trial;
import dev.headgate.health.Health;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.Observer;
import dev.headgate.internal.live.Json;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** Gathers this node's {@link Pulse} from the tallies and from a fixed number of samples, whatever the load. */
final class Recorder implements Observer {
    private static final int SAMPLES_PER_TURN = 16;

    /** A container's name is in HOSTNAME. The random part tells apart the nodes of one host, and each start. */
    private final String id = Optional.ofNullable(System.getenv("HOSTNAME"))
                    .map(host -> host + "-")
                    .orElse("")
            + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());

    private final Engine engine;
    private final String region;
    private final Clock clock;

    private final Traffic traffic = new Traffic();
    private final HotKeys hotKeys = new HotKeys();
    private final Rejections rejections = new Rejections();
    private volatile LongConsumer decisionTimes = nanos -> {};

    Recorder(Engine engine, String region, Clock clock) {
        this.engine = engine;
        this.region = region;
        this.clock = clock;
    }

    String id() {
        return id;
    }

    /** Hands over the time of each sampled decision, in nanoseconds. */
    void onDecisionTime(LongConsumer listener) {
        decisionTimes = listener;
    }

    /** Asks each rule for its next few requests. */
    void sample() {
        engine.rules().tallies().forEach(tally -> tally.sample(this, SAMPLES_PER_TURN));
    }

    /** To be called once in each period, by one thread. */
    void endPeriod() {
        traffic.endPeriod(engine.rules().tallies());
        hotKeys.endPeriod(Monitor.PERIOD_MILLIS / 1000.0, traffic::inLastPeriod);
    }

    /** Starts counting a canary and the rest afresh. */
    void rulesChanged() {
        traffic.rulesChanged(engine.rules().tallies());
    }

    Pulse pulse(long version, List<String> problems) {
        Health health = engine.health();
        var status = new Status(
                id,
                region,
                Words.of(health.state()),
                health.far(),
                health.roundTrip().toNanos() / 1e6,
                engine.trackedKeys(),
                health.unreportedKeys(),
                version,
                Stream.concat(health.problems().stream(), problems.stream()).toList());
        return new Pulse(Json.FORMAT, status, traffic.series(), trials(), hotKeys.top(), rejections());
    }

    List<RejectedKey> rejections() {
        return rejections.newestFirst(region);
    }

    private List<Trial> trials() {
        return engine.rules().all().stream()
                .filter(rule -> rule.rule().cohort().percent() > 0)
                .flatMap(rule -> rule.parts().stream())
                .map(Rule::name)
                .distinct()
                .map(traffic::trial)
                .toList();
    }

    @Override
    public void requested(String rule, Object key) {
        hotKeys.add(rule, key);
    }

    @Override
    public void rejected(String rule, Object key, Cause cause, int limit, long retryNanos) {
        rejections.add(rule, key, cause, limit, retryNanos, clock.epochMillis());
    }

    @Override
    public void decided(long nanos) {
        decisionTimes.accept(nanos);
    }
}
