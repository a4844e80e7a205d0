package dev.headgate.server.request;

import dev.headgate.config.ConfigFile;
import dev.headgate.config.Settings;
import dev.headgate.http.Extensions;
import dev.headgate.http.HttpLimiter;
import dev.headgate.internal.engine.Engine;
import dev.headgate.rule.RuleBook;
import dev.headgate.rule.RuleSpec;
import dev.headgate.time.Clock;
import dev.headgate.time.FakeClock;
import java.nio.file.Path;
import java.util.List;

/** A limiter on a file's rules and nothing else: no Redis, no live rules, and no thread but the clock's. */
public record Offline(Settings settings, RuleBook book, Engine engine, HttpLimiter http) {
    /** For looking at the rules. */
    public static Offline read(Path file) {
        ConfigFile config = ConfigFile.read(file);
        return of(config.settings(), config.rules(), new FakeClock());
    }

    public static Offline of(Settings settings, List<RuleSpec> rules, Clock clock) {
        Extensions none = Extensions.builder().build();
        RuleBook book = new RuleBook(HttpLimiter.ruleCheck(settings, none));
        book.replace(RuleBook.Layer.FILE, rules);
        book.openToCallers();
        Engine engine = new Engine(settings, clock, null);
        return new Offline(settings, book, engine, new HttpLimiter(engine, book, settings, none));
    }
}
