package dev.headgate.internal.engine;

import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An engine alone on a fake clock, whose requests are maps from dimension to value. It has no threads to close. */
final class OneNode implements KeyReader<Map<String, String>> {
    final FakeClock clock = new FakeClock();
    final Engine engine;
    /** The dimensions and cost functions that requests were asked for, in order. */
    final List<String> reads = Collections.synchronizedList(new ArrayList<>());

    OneNode() {
        this(100_000);
    }

    OneNode(long maxKeys) {
        engine = Caller.engine(Settings.builder().maxKeys(maxKeys).build(), clock);
    }

    /** A rule by user, of one minute. */
    static RuleBuilder perUser(String name, long limit) {
        return Rule.named(name).limit(limit).per("1m").by("user");
    }

    static Decision call(Caller limiter, String key) {
        return limiter.acquire(key, Chain.RULE_COST);
    }

    static long admitted(int calls, Supplier<Decision> call) {
        return IntStream.range(0, calls).filter(i -> call.get().allowed()).count();
    }

    static long admitted(int calls, Caller limiter, String key) {
        return admitted(calls, () -> call(limiter, key));
    }

    Caller limiter(RuleBuilder rule) {
        return Caller.of(engine, rule.build());
    }

    Requests chain(RuleBuilder... rules) {
        return chain(engine, Stream.of(rules).map(RuleBuilder::build).toList());
    }

    Requests chain(Engine on, List<Rule> rules) {
        rules.forEach(rule -> Caller.of(on, rule));
        return new Requests(on.rules().chain(rules.stream().map(Rule::name).toList(), this));
    }

    Tally tally(String rule) {
        return engine.rules().named(rule).limiters().get(0).tally;
    }

    void advanceSeconds(long seconds) {
        clock.advance(Duration.ofSeconds(seconds));
    }

    @Override
    public Source<Map<String, String>> dimension(String name) {
        Effort effort = switch (name) {
            case "region" -> Effort.CONSTANT;
            case "user" -> Effort.PRINCIPAL;
            case "account" -> Effort.APPLICATION;
            default -> Effort.HEADER;
        };
        return new Source<>(request -> read(request, name), effort);
    }

    @Override
    public ToLongFunction<Map<String, String>> cost(String function) {
        return request -> Long.parseLong(read(request, function));
    }

    @Override
    public Predicate<Map<String, String>> within(List<String> addressRanges) {
        return request -> addressRanges.contains(request.getOrDefault("ip", ""));
    }

    private String read(Map<String, String> request, String name) {
        reads.add(name);
        return request.get(name);
    }
}
