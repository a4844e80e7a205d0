package dev.headgate;

import dev.headgate.annotations.By;
import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.Effort;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.KeyReader;
import dev.headgate.internal.engine.Source;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.SyntaxException;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Field;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBook;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Several rules that charge a call together: to all of them, or to none. Keep it in a field: it is safe to share, and
 * follows changes to the rules.
 *
 * <pre>{@code
 * Limits api = headgate.limits("site", "tenant", "user").by(By.TENANT, By.USER);
 * Decision call = api.tryAcquire(tenantId, userId);
 * }</pre>
 */
public final class Limits {
    private final Engine engine;
    private final RuleBook book;
    private final List<String> names;
    private final List<String> dimensions;
    private final int arity;
    private final Compiled<Chain<@Nullable String[]>> plan;

    private Limits(Engine engine, RuleBook book, List<String> names, List<String> dimensions) {
        this.engine = engine;
        this.book = book;
        this.names = names;
        this.dimensions = dimensions;
        this.arity = dimensions.size();
        var arguments = new Arguments(dimensions);
        this.plan = new Compiled<>(
                book,
                () -> engine.plan(
                        names.stream().map(book::use).map(arguments::check).toList(), arguments));
    }

    static Limits of(Engine engine, RuleBook book, List<String> names) {
        List<String> dimensions = names.stream()
                .map(book::use)
                .flatMap(Limits::dimensionsOf)
                .distinct()
                .toList();
        return new Limits(engine, book, names, dimensions);
    }

    /**
     * The same rules, taking their values in this order whatever the configuration says later.
     *
     * @throws ConfigException if a rule needs a dimension that is not among them
     */
    public Limits by(String... dimensions) {
        try {
            return new Limits(
                    engine,
                    book,
                    names,
                    Arrays.stream(dimensions).map(Dimensions::normalise).toList());
        } catch (SyntaxException e) {
            throw new ConfigException(String.valueOf(e.getMessage()));
        }
    }

    /** What {@link #tryAcquire} takes. Unless {@link #by} says otherwise, the order in which the rules name them. */
    public List<String> dimensions() {
        return dimensions;
    }

    /** Decides a call, given a value for each of the {@link #dimensions()}; null if it has none. */
    public Decision tryAcquire(@Nullable String... values) {
        return plan.get().decide(checked(values));
    }

    /** Decides a call without blocking, also where a rule has a {@code queue} or is exact. */
    public CompletionStage<Decision> tryAcquireAsync(@Nullable String... values) {
        return plan.get().decideAsync(checked(values));
    }

    private @Nullable String[] checked(@Nullable String[] values) {
        if (values.length != arity) {
            throw new IllegalArgumentException(
                    "Expected a value for each of " + dimensions + ", but got " + values.length);
        }
        return values;
    }

    private static Stream<String> dimensionsOf(Rule rule) {
        return Stream.concat(rule.by().stream(), rule.planLimits().isEmpty() ? Stream.empty() : Stream.of(By.PLAN));
    }

    /** Reads dimensions from a call's arguments. There is no HTTP request, and so no client address. */
    private record Arguments(List<String> dimensions) implements KeyReader<@Nullable String[]> {
        Rule check(Rule rule) {
            dimensionsOf(rule)
                    .filter(name -> !dimensions.contains(name))
                    .findFirst()
                    .ifPresent(name -> {
                        throw rule.problem(
                                Field.BY, "needs " + Words.quote(name) + ", but the call gives only " + dimensions);
                    });
            return rule;
        }

        @Override
        public Source<@Nullable String[]> dimension(String name) {
            int position = dimensions.indexOf(name);
            return new Source<>(position < 0 ? values -> null : values -> values[position], Effort.HEADER);
        }

        @Override
        public ToLongFunction<@Nullable String[]> cost(String function) {
            throw new ConfigException("the cost function " + Words.quote(function)
                    + " reads an HTTP request; call its rule alone, and pass the cost");
        }

        @Override
        public Predicate<@Nullable String[]> within(List<String> addressRanges) {
            return values -> false;
        }
    }
}
