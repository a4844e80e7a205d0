package dev.headgate;

import dev.headgate.config.RedisSettings;
import dev.headgate.config.Settings;
import dev.headgate.http.HttpLimiter;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.http.Extensions;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.internal.metrics.Meters;
import dev.headgate.internal.metrics.TimedMaster;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.share.Master;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;

/** The parts of a limiter, and the order in which they start and stop. */
final class Assembly {
    final Settings settings;

    final Engine engine;
    final HttpLimiter http;
    final Operations operations;

    /** Latest first. */
    private final Deque<Runnable> stops = new ArrayDeque<>();

    /** Checks the rules, and only then starts anything. A failure stops what has started. */
    Assembly(
            ConfigFile file,
            Settings settings,
            List<Rule> rules,
            Extensions extensions,
            Supplier<Clock> clocks,
            MeterRegistry registry) {
        this.settings = settings;
        var book = new LayeredRules(RequestLimiter.ruleCheck(settings, extensions));
        rules.forEach(book::declare);
        book.replace(LayeredRules.Layer.FILE, file.rules());

        RedisSettings redis = settings.redis();
        Master master = redis == null ? null : Master.open(redis);
        TimedMaster timed = master == null ? null : new TimedMaster(master);
        Clock clock = clocks.get();
        engine = new Engine(book, settings, clock, timed);
        stops.push(engine::close);
        try {
            Meters meters = new Meters(engine, registry);
            stops.push(meters::close);
            operations = new Operations(engine, settings, file, clock, master);
            stops.push(operations::close);
            http = new RequestLimiter(engine, settings, extensions);
            // Published now, so that the fleet's notices find their rules.
            engine.rules();
            engine.awaitJoined();
            operations.start(meters, timed);
        } catch (RuntimeException e) {
            stop();
            throw e;
        }
    }

    void stop() {
        stops.forEach(Runnable::run);
    }
}
