package dev.headgate;

import dev.headgate.config.ConfigFile;
import dev.headgate.config.ConfigSource;
import dev.headgate.config.Settings;
import dev.headgate.engine.Engine;
import dev.headgate.fleet.Board;
import dev.headgate.fleet.Inspector;
import dev.headgate.fleet.Monitor;
import dev.headgate.fleet.Overshoot;
import dev.headgate.fleet.Overview;
import dev.headgate.fleet.Recorder;
import dev.headgate.health.Health;
import dev.headgate.live.DiskStore;
import dev.headgate.live.FileWatcher;
import dev.headgate.live.Governance;
import dev.headgate.live.LiveRules;
import dev.headgate.live.Store;
import dev.headgate.live.StoreException;
import dev.headgate.metrics.Meters;
import dev.headgate.metrics.TimedMaster;
import dev.headgate.rule.RuleBook;
import dev.headgate.share.Master;
import dev.headgate.time.Clock;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A limiter as its operators use it: live rules, the fleet's state, and single keys. The admin API is built on it. */
public final class Operations {
    private static final long TICK_MILLIS = 250;
    private static final long OVERSHOOT_MILLIS = 10_000;

    private final Background background = new Background();
    private final Engine engine;
    private final RuleBook book;
    private final @Nullable Board board;
    private final @Nullable FileWatcher watcher;
    private final Recorder recorder;
    private final LiveRules live;
    private final Governance governance;
    private final Monitor monitor;
    private final Inspector inspector;

    Operations(Engine engine, RuleBook book, Settings settings, ConfigFile file, Clock clock, @Nullable Master master) {
        Board.Host host = master instanceof Board.Host capable ? capable : null;
        this.engine = engine;
        this.book = book;
        ConfigSource source = file.source();
        Store store = host != null ? host.store() : new DiskStore(historyOf(settings, source));
        board = host == null ? null : host.board();
        watcher = source == null ? null : new FileWatcher(file, source, book);
        recorder = new Recorder(engine, book, settings.region(), clock);
        live = new LiveRules(book, store, clock, background, "node " + recorder.id(), this::rulesChanged);
        governance = new Governance(live, store, book, settings.dimensions());
        monitor = new Monitor(() -> recorder.pulse(live.version(), problems()), board);
        inspector = new Inspector(engine, book, settings.region(), board);
    }

    /** Changes the live rules, and keeps the audit log. */
    public Governance governance() {
        return governance;
    }

    /** Looks up single keys. */
    public Inspector inspector() {
        return inspector;
    }

    /** The whole fleet's nodes and traffic. It waits for the master. */
    public Overview overview() {
        return monitor.overview();
    }

    /** The version of the live rules that this node follows; 0 if there is none. */
    public long version() {
        return live.version();
    }

    /** Why an edit of the file, or the latest release, is not in force on this node. */
    public List<String> problems() {
        return Stream.of(watcher == null ? null : watcher.problem(), live.problem())
                .filter(Objects::nonNull)
                .toList();
    }

    /** Takes on the stored live rules before the first request, unless Redis is down, and starts the upkeep. */
    void start(Meters meters, @Nullable TimedMaster master) {
        meters.addOperations(recorder, live::version, () -> problems().size());
        if (master != null) {
            var overshoot = new Overshoot(recorder, inspector);
            meters.addSharing(master, monitor, overshoot);
            background.every(OVERSHOOT_MILLIS, overshoot::measure);
        }
        if (engine.health().state() != Health.State.DISCONNECTED) {
            try {
                StoreException.await(live.catchUp());
            } catch (StoreException e) {
                System.getLogger(Operations.class.getName())
                        .log(Level.WARNING, "Starting without the live rules. {0}", e.getMessage());
            }
        }
        recorder.sample();
        background.execute(() -> monitor.post(live::compare));
        background.every(TICK_MILLIS, this::tick);
        background.every(Recorder.PERIOD_MILLIS, () -> {
            recorder.endPeriod();
            monitor.post(live::compare);
        });
    }

    void close() {
        if (background.close() && board != null) {
            board.withdraw(recorder.id());
        }
    }

    private void tick() {
        recorder.sample();
        live.tick();
        if (watcher != null && watcher.look()) {
            live.retry();
            rulesChanged();
        }
    }

    /** Compiles now, so that each rule's meters exist, and the fleet knows of it, before its first request. */
    private void rulesChanged() {
        book.current().all().forEach(engine::limiter);
        recorder.rulesChanged();
    }

    private static @Nullable Path historyOf(Settings settings, @Nullable ConfigSource source) {
        Path file = source == null ? null : source.file();
        return settings.history() != null || file == null
                ? settings.history()
                : file.resolveSibling(file.getFileName() + ".history");
    }
}
