package dev.headgate;

import dev.headgate.config.Settings;
import dev.headgate.fleet.KeyUsage;
import dev.headgate.fleet.Overview;
import dev.headgate.health.Health;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.live.RuleUpdates;
import dev.headgate.internal.metrics.Meters;
import dev.headgate.internal.metrics.TimedMaster;
import dev.headgate.internal.monitoring.Board;
import dev.headgate.internal.monitoring.Monitor;
import dev.headgate.internal.share.Master;
import dev.headgate.live.Governance;
import dev.headgate.live.StoreException;
import dev.headgate.time.Clock;
import java.lang.System.Logger.Level;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A limiter as its operators use it: live rules, the fleet's state, and single keys. The admin API is built on it. */
public final class Operations {
    private static final long TICK_MILLIS = 250;

    private final Background background = new Background();
    private final Engine engine;

    private final Monitor monitor;
    private final RuleUpdates updates;

    Operations(Engine engine, Settings settings, ConfigFile file, Clock clock, @Nullable Master master) {
        Board.Keeper host = master instanceof Board.Keeper capable ? capable : null;
        this.engine = engine;

        monitor = new Monitor(engine, settings.region(), clock, host == null ? null : host.board());
        String name = "node " + monitor.id() + " in " + settings.region();
        var node = new RuleUpdates.NodeServices(name, clock, background, monitor::key, monitor::rulesChanged);
        updates = new RuleUpdates(node, engine.book(), settings, file, host == null ? null : host.store());
    }

    /** Changes the live rules, resets keys, and keeps the audit log. */
    public Governance governance() {
        return updates.governance();
    }

    /**
     * A key's usage and shares by region. It waits for the master, if the rule is shared.
     *
     * @param key its text form, in which a secret may stand as its hash or as it is sent
     * @throws dev.headgate.rule.ConfigException if there is no such rule, or the text is not a key's
     */
    public KeyUsage usage(String rule, String key) {
        return monitor.usage(rule, key);
    }

    /** The whole fleet's nodes and traffic. It waits for the master. */
    public Overview overview() {
        return monitor.overview(updates);
    }

    /** The version of the live rules that this node follows; 0 if there is none. */
    public long version() {
        return updates.version();
    }

    /** Why an edit of the file, or the latest release, is not in force on this node. */
    public List<String> problems() {
        return updates.problems();
    }

    /** Takes on the stored live rules before the first request, unless Redis is down, and starts the upkeep. */
    void start(Meters meters, @Nullable TimedMaster master) {
        meters.bind(monitor, this::version, () -> problems().size(), master);
        if (engine.health().state() != Health.State.DISCONNECTED) {
            try {
                updates.catchUp();
            } catch (StoreException e) {
                System.getLogger(Operations.class.getName())
                        .log(Level.WARNING, "Starting without the live rules. {0}", e.getMessage());
            }
        }
        monitor.sample();
        background.execute(() -> monitor.post(updates));
        background.every(TICK_MILLIS, () -> {
            monitor.sample();
            updates.tick();
        });
        background.every(Monitor.PERIOD_MILLIS, () -> {
            monitor.endPeriod();
            monitor.post(updates);
            updates.flush();
        });
    }

    void close() {
        if (background.close()) {
            monitor.withdraw();
        }
    }
}
