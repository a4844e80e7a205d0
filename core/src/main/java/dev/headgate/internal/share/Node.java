package dev.headgate.internal.share;

import dev.headgate.config.RedisSettings;
import dev.headgate.config.Settings;
import dev.headgate.health.Health;
import dev.headgate.health.Health.State;
import dev.headgate.internal.syntax.Causes;
import dev.headgate.internal.window.Alignment;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.KeyTable;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This process as a member of the fleet: a state machine that timers and the master's replies drive. All of it runs
 * as tasks of the {@link Clock}, one at a time, so a fake clock and a fake network replay it exactly.
 */
public final class Node {
    private static final System.Logger LOG = System.getLogger(Node.class.getName());
    private static final int PERIODS_PER_CLEANUP = 6;
    private static final long RELIEF_NANOS = 20_000_000;

    /** A dead member holds the cold share back for a whole lease, and top-ups serve until then. */
    private static final long COLD_SHARE_WAIT_NANOS = 1_000_000_000;

    final long id;
    final String region;
    final RedisSettings settings;
    final Clock clock;
    final Master master;
    final FleetView fleet;
    final KeyNotes notes;

    final Prober prober;
    final Ledgers ledgers;
    final RoundTrips roundTrips = new RoundTrips();
    final Notices notices = new Notices(this);
    final Rebuilder rebuilder = new Rebuilder(this);
    /** The backlog of one shard at which reports stop waiting for their period. */
    final int crowdedBacklog;

    final long maxKeys;
    private final List<Shard> shards;
    private final Map<String, SharedRule> rulesById = new ConcurrentHashMap<>();

    private final CompletableFuture<Void> joined = new CompletableFuture<>();
    private final AtomicLong failedCalls = new AtomicLong();
    public final Invalidations invalidations = new Invalidations(this);

    private volatile Alignment alignment;
    private volatile State state = State.JOINING;
    private volatile boolean stopped;
    private volatile @Nullable String lastFailure;
    private volatile LongConsumer callTimes = nanos -> {};
    private volatile long answeredAt;
    private boolean crowded;
    private boolean patient = true;

    /** Starts joining the fleet under {@code id}, of which the low 48 bits must be new and not all zero. */
    public Node(long id, Settings all, Clock clock, Master master) {
        this.id = id & 0xFFFF_FFFF_FFFFL;
        this.region = all.region();
        this.settings = Objects.requireNonNull(all.redis(), "redis");
        this.maxKeys = all.maxKeys();
        this.clock = clock;
        this.master = master;
        this.answeredAt = clock.nanos();
        this.fleet = new FleetView(settings);
        this.notes = new KeyNotes(this, maxKeys);

        this.alignment = Alignment.of(clock);
        this.crowdedBacklog = Math.clamp(maxKeys / 4 / master.shards(), 64, 1 << 24);
        this.shards = IntStream.range(0, master.shards())
                .mapToObj(index -> new Shard(index, this))
                .toList();
        this.ledgers = new Ledgers(this, shards);
        this.prober = new Prober(this, shards);
        var _ = master.listen(
                        notice -> later(
                                0, () -> shards.get(notice.shard()).membership.hear(notice)),
                        this::hear)
                .whenComplete((ready, error) -> later(0, this::start));
    }

    private void hear(Totals totals) {
        if (totals.node() != id) {
            later(0, () -> notices.hear(totals));
        }
    }

    private void start() {
        long period = settings.reportInterval().toNanos();
        for (Shard shard : shards) {
            shard.membership.beat();
            // Spread over the period, so that the master sees an even load.
            later(period * (shard.index + 1) / shards.size(), () -> everyPeriod(shard, 1));
        }
    }

    private void everyPeriod(Shard shard, long count) {
        later(settings.reportInterval().toNanos(), () -> everyPeriod(shard, count + 1));
        shard.reporter.startRound();
        ledgers.of(shard.index).everyPeriod();
        if (shard.index == 0 && count % PERIODS_PER_CLEANUP == 0 && !fleet.degraded()) {
            notes.forgetExpired(clock.nanos());
        }
    }

    /** Returns the shares of a rule whose identity is the same on every node. */
    public Shares share(String ruleId, Rule rule, KeyTable table) {
        SharedRule shared = new SharedRule(ruleId, rule, table, this);
        table.window().owner(shared);
        ledgers.open(ruleId, rule, table.window());
        rulesById.put(ruleId, shared);
        shared.pauses.catchUp();
        return shared;
    }

    void drop(String ruleId, SharedRule rule) {
        rulesById.remove(ruleId, rule);
        rule.notes.release();
    }

    /** Completes once the node can serve, or has found the master out of reach. */
    public CompletableFuture<Void> joined() {
        return joined;
    }

    /** Returns where the master's wall time stands. */
    public Alignment alignment() {
        return alignment;
    }

    /** Returns whether limits are being shared. */
    public State state() {
        return state;
    }

    /** Returns how the node stands with its fleet. */
    public Health health() {
        Duration roundTrip = Duration.ofNanos(roundTrips.best());
        State now = state;
        List<String> problems = Stream.concat(
                        Stream.of(now == State.DISCONNECTED ? lastFailure : null, master.problem()),
                        ledgers.alarms.all().stream())
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        return new Health(now, fleet.members(), fleet.far(), roundTrip, backlog(), failedCalls.get(), problems);
    }

    /** Gives up all shares, reports all usage and leaves the fleet. */
    public CompletableFuture<Void> leave() {
        CompletableFuture<Void> left = new CompletableFuture<>();
        later(0, () -> {
            fleet.leave(clock.nanos());
            var _ = CompletableFuture.allOf(shards.stream()
                            .map(shard -> shard.membership.leave())
                            .toArray(CompletableFuture<?>[]::new))
                    .runAfterBoth(ledgers.leave(), () -> left.complete(null));
        });
        return left;
    }

    /** Stops at once, without a word to the master. */
    public void stop() {
        stopped = true;
        ledgers.stop();
        rules().forEach(rule -> rule.inquiries.abandon());
        master.close();
    }

    boolean stopped() {
        return stopped;
    }

    void later(long delayNanos, Runnable task) {
        clock.schedule(delayNanos, () -> {
            if (!stopped) {
                task.run();
            }
        });
    }

    Shard shard(int hash) {
        return shards.get((int) ((Integer.toUnsignedLong(hash * 0x9E3779B9) * shards.size()) >>> 32));
    }

    @Nullable
    SharedRule rule(String ruleId) {
        return rulesById.get(ruleId);
    }

    SharedRule ruleOf(Counter counter) {
        return (SharedRule) Objects.requireNonNull(counter.window().owner());
    }

    Collection<SharedRule> rules() {
        return rulesById.values();
    }

    void measured(long roundTripNanos) {
        answeredAt = clock.nanos();
        roundTrips.add(roundTripNanos, answeredAt);
        fleet.distance(roundTrips);
        callTimes.accept(roundTripNanos);
    }

    public void onCallTime(LongConsumer nanos) {
        callTimes = nanos;
    }

    public long silentNanos() {
        return clock.nanos() - answeredAt;
    }

    /** Keeps the tightest reading of the master's clock, unless a new one contradicts it. */
    void align(long masterMillis, long sentAt) {
        long error = (clock.nanos() - sentAt) / 2 + 500_000;
        long offset = masterMillis * 1_000_000 + 1_000_000 - sentAt - error;
        Alignment known = alignment;
        if (known.errorNanos() == 0
                || error < known.errorNanos()
                || Math.abs(offset - known.offsetNanos()) > error + known.errorNanos()) {
            alignment = new Alignment(offset, error);
        }
    }

    void failed(@Nullable Throwable cause) {
        failedCalls.incrementAndGet();
        if (cause != null) {
            lastFailure = Objects.requireNonNullElse(Causes.root(cause).getMessage(), cause.toString());
        }
    }

    /** Tries every shard at the first sign of trouble, so that an outage need not be found one shard at a time. */
    void suspectAll() {
        if (shards.stream().allMatch(Shard::prompt)) {
            shards.forEach(shard -> shard.membership.beat());
        }
    }

    private long backlog() {
        return shards.stream().mapToLong(shard -> shard.reporter.backlog()).sum();
    }

    /** Reports early and often while keys come in faster than a period's worth fits in memory. */
    void relieve() {
        if (!crowded) {
            crowded = true;
            relieveAgain();
        }
    }

    private void relieveAgain() {
        boolean overflowing = backlog() > maxKeys;
        shards.forEach(shard -> shard.reporter.relieve(overflowing));
        long backlog = backlog();
        if (backlog > maxKeys + maxKeys / 2 + crowdedBacklog) {
            // Refusing new keys instead would let one client's flood shut everyone else out.
            shards.forEach(shard -> shard.reporter.dropIdle(true));
        }
        crowded = backlog >= (long) crowdedBacklog * shards.size() / 2;
        if (crowded) {
            later(RELIEF_NANOS, this::relieveAgain);
        }
    }

    /** Works out the node's fleet from that of its shards. */
    void refresh() {
        boolean allHaveSplit = shards.stream().allMatch(shard -> shard.membership.split() > 0);
        int split = shards.stream().mapToInt(shard -> shard.membership.split()).reduce(0, Math::max);
        int members =
                shards.stream().mapToInt(shard -> shard.membership.members()).reduce(0, Math::max);
        fleet.split(allHaveSplit ? split : 0, clock.nanos());
        if (members > 0) {
            fleet.members(Math.max(members, split));
        }
        State next = currentState();
        fleet.degraded(next == State.DISCONNECTED || next == State.COOLING_DOWN);
        if (next != state) {
            state = next;
            log(next);
        }
        boolean informed = shards.stream().allMatch(shard -> shard.membership.caughtUp());
        if (state == State.DISCONNECTED || (informed && allHaveSplit && !roundTrips.inDoubt())) {
            joined.complete(null);
        } else if (informed && patient) {
            patient = false;
            later(COLD_SHARE_WAIT_NANOS, () -> joined.complete(null));
        }
    }

    private State currentState() {
        if (shards.stream().anyMatch(Shard::down)) {
            return State.DISCONNECTED;
        }
        if (shards.stream().anyMatch(Shard::coolingDown)) {
            return State.COOLING_DOWN;
        }
        return shards.stream().anyMatch(shard -> shard.membership.epoch() == 0) ? state : State.CONNECTED;
    }

    private void log(State now) {
        switch (now) {
            case DISCONNECTED ->
                LOG.log(Level.WARNING, "Limits are not shared, and rules follow their onFailure. " + lastFailure);
            case COOLING_DOWN -> LOG.log(Level.INFO, "Redis is back; shares stand still until all nodes have reported");
            default -> LOG.log(Level.INFO, "Sharing limits in a fleet of {0}", fleet.members());
        }
    }
}
