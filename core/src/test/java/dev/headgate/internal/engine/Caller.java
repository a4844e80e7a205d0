package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.Patience.AS_RULED;

import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Quota;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.window.KeyTable;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** Direct calls of one rule on a bare engine, whose tables a test can reach. */
public final class Caller {
    final KeyTable table;

    private final Engine engine;
    private final String name;
    private final Derived<Chain<Object>> onePart;

    private Caller(Engine engine, String name) {
        this.engine = engine;
        this.name = name;
        this.table = engine.rules().named(name).limiters().get(0).table;
        this.onePart = engine.derive(rules -> rules.chain(List.of(name), new KeyParts(1)));
    }

    public static Engine engine(Settings settings, Clock clock) {
        return new Engine(new LayeredRules(), settings, clock, null);
    }

    /** Puts the rule in force, in place of any other of its name. */
    public static Caller of(Engine engine, Rule rule) {
        var others =
                engine.rules().rules().stream().filter(other -> !other.name().equals(rule.name()));
        engine.book()
                .replace(
                        LayeredRules.Layer.FILE,
                        Stream.concat(others, Stream.of(ResolvedRule.of(rule)))
                                .map(ResolvedRule::spec)
                                .toList());
        return new Caller(engine, rule.name());
    }

    Chain<Object> chain() {
        return onePart.get();
    }

    public Decision acquire(String key, long cost) {
        return Waiter.await(chain().attempt(key, cost, AS_RULED));
    }

    Decision acquire(String[] key, long cost) {
        return Waiter.await(chain(key).attempt(key, cost, AS_RULED));
    }

    Decision acquire(String key, long cost, Duration wait) {
        return Waiter.await(chain().attempt(key, cost, Patience.inQueueFor(wait)));
    }

    CompletableFuture<Decision> acquireAsync(String key, long cost) {
        return Waiter.future(chain().attempt(key, cost, AS_RULED));
    }

    Quota quota(String... key) {
        return chain(key).quota(key);
    }

    CompletionStage<Void> reset(String key) {
        return chain().reset(key);
    }

    private Chain<Object> chain(String[] key) {
        return engine.rules().chain(List.of(name), new KeyParts(key.length));
    }
}
