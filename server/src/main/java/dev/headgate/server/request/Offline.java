package dev.headgate.server.request;

import dev.headgate.config.Settings;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.http.Extensions;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.RuleSpec;
import dev.headgate.time.Clock;
import dev.headgate.time.FakeClock;
import java.nio.file.Path;
import java.util.List;

/** A limiter on a file's rules and nothing else: no Redis, no live rules, and no thread but the clock's. */
public record Offline(Settings settings, Engine engine, RequestLimiter http) {
    /** For looking at the rules. */
    public static Offline read(Path file) {
        ConfigFile config = ConfigFile.read(file);
        return of(config.settings(), config.rules(), new FakeClock());
    }

    public static Offline of(Settings settings, List<RuleSpec> rules, Clock clock) {
        var none = new Extensions();
        var book = new LayeredRules(RequestLimiter.ruleCheck(settings, none));
        book.replace(LayeredRules.Layer.FILE, rules);
        book.openToCallers();
        Engine engine = new Engine(book, settings, clock, null);
        return new Offline(settings, engine, new RequestLimiter(engine, settings, none));
    }
}
