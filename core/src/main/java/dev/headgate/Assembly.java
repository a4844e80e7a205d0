package dev.headgate;

import dev.headgate.config.Settings;
import dev.headgate.health.Health;
import dev.headgate.http.HttpLimiter;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.Events;
import dev.headgate.internal.http.Extensions;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.internal.live.RuleUpdates;
import dev.headgate.internal.metrics.Meters;
import dev.headgate.internal.metrics.Observations;
import dev.headgate.internal.monitoring.Board;
import dev.headgate.internal.monitoring.Monitor;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.share.Master;
import dev.headgate.internal.share.Node;
import dev.headgate.internal.usage.Depots;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The parts of a limiter, and the order in which they start and stop. */
final class Assembly {
    private static final long TICK_MILLIS = 250;

    final Settings settings;
    final Engine engine;
    final HttpLimiter http;
    final Operations operations;

    /** For reading files and compiling rules, which would hold up top-ups. Never fake, since tests move that by days. */
    private final Clock background = Clock.system();

    /** Latest first. */
    private final Deque<Runnable> stops = new ArrayDeque<>();

    /** Checks the rules, and only then starts anything. A failure stops what has started. */
    Assembly(
            ConfigFile file,
            Settings settings,
            List<Rule> rules,
            Extensions code,
            Clock clock,
            @Nullable Object registry) {
        this.settings = settings;
        var book = new LayeredRules(RequestLimiter.ruleCheck(settings, code));
        rules.forEach(book::declare);
        book.replace(LayeredRules.Layer.FILE, file.rules());

        var depots = new Depots(settings, file.history(settings), clock);
        stops.push(depots::close);
        Master master;
        try {
            book.checkEveryRule(code::checkKeyFunctions);
            book.checkEveryRule(depots::check);
            master = settings.redis() == null ? null : Master.open(settings.redis());
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
        Node node = master == null ? null : new Node(new SecureRandom().nextLong(), settings, clock, master);
        var events = new Events(
                code.listeners,
                code.observations != null && has("io.micrometer.observation.Observation")
                        ? new Observations(code.observations)
                        : null,
                clock,
                settings.maxKeys(),
                file.history(settings),
                master == null ? null : master.marks());
        engine = new Engine(book, settings, clock, node, depots, events, code::keyFunction);
        stops.push(engine::close);
        try {
            Board.Keeper keeper = master instanceof Board.Keeper capable ? capable : null;
            var monitor = new Monitor(engine, settings.region(), clock, keeper == null ? null : keeper.board());
            stops.push(monitor::withdraw);
            stops.push(background::close);
            var services = new RuleUpdates.NodeServices(
                    monitor.name(),
                    clock,
                    task -> background.schedule(0, task),
                    monitor.keys()::key,
                    engine.blocks(),
                    engine::rules);
            var updates = new RuleUpdates(services, book, settings, file, keeper == null ? null : keeper.store());
            operations = new Operations(updates, monitor, engine);
            http = new RequestLimiter(engine, settings, code);
            engine.awaitJoined();
            if (has("io.micrometer.core.instrument.Meter")) {
                var meters = new Meters(registry, monitor);
                stops.push(meters::close);
                meters.bind(engine, node, updates);
            }
            if (engine.health().state() != Health.State.DISCONNECTED) {
                updates.catchUp();
            }
            startUpkeep(monitor, updates);
            keepFlushing(depots);
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
    }

    private static boolean has(String optionalClass) {
        try {
            Assembly.class.getModule().addReads(Class.forName(optionalClass).getModule());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    private void startUpkeep(Monitor monitor, RuleUpdates updates) {
        monitor.sample();
        background.schedule(0, () -> monitor.post(updates));
        every(TICK_MILLIS, monitor::sample);
        every(TICK_MILLIS, updates::tick);
        every(Monitor.PERIOD_MILLIS, () -> {
            monitor.endPeriod();
            monitor.post(updates);
            updates.flush();
        });
    }

    /** The disk may stall, so it has a thread of its own. */
    private void keepFlushing(Depots depots) {
        background.schedule(TimeUnit.MILLISECONDS.toNanos(Depots.PERIOD_MILLIS), () -> {
            if (!depots.inUse()) {
                keepFlushing(depots);
                return;
            }
            background.callBack(() -> {
                try {
                    depots.flush();
                } finally {
                    keepFlushing(depots);
                }
            });
        });
    }

    private void every(long millis, Runnable task) {
        background.schedule(TimeUnit.MILLISECONDS.toNanos(millis), () -> {
            every(millis, task);
            task.run();
        });
    }

    synchronized void stop() {
        while (!stops.isEmpty()) {
            stops.pop().run();
        }
    }
}
