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
import java.util.concurrent.ConcurrentHashMap;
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

    private final Map<String, Tally> tallies = new ConcurrentHashMap<>();

    OneNode() {
        this(100_000);
    }

    OneNode(long maxKeys) {
        engine = new Engine(Settings.builder().maxKeys(maxKeys).build(), clock, null);
        engine.onTally(tally -> tallies.put(tally.rule(), tally));
    }

    /** A rule by user, of one minute. */
    static RuleBuilder perUser(String name, long limit) {
        return Rule.named(name).limit(limit).per("1m").by("user");
    }

    static Decision call(Limiter limiter, String key) {
        return limiter.acquire(key, Limiter.RULE_COST);
    }

    static long admitted(int calls, Supplier<Decision> call) {
        return IntStream.range(0, calls).filter(i -> call.get().allowed()).count();
    }

    static long admitted(int calls, Limiter limiter, String key) {
        return admitted(calls, () -> call(limiter, key));
    }

    Limiter limiter(RuleBuilder rule) {
        return engine.limiter(rule.build());
    }

    Chain<Map<String, String>> plan(RuleBuilder... rules) {
        return engine.plan(Stream.of(rules).map(RuleBuilder::build).toList(), this);
    }

    Tally tally(String rule) {
        return tallies.get(rule);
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
