package dev.headgate;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Priority;
import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.Bundle;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.Charge;
import dev.headgate.internal.engine.Derived;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.NamedValues;
import dev.headgate.internal.engine.Patience;
import dev.headgate.internal.engine.Waiter;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.SyntaxException;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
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
    private final List<String> names;
    private final NamedValues reader;
    private final int arity;
    private final Derived<Chain<@Nullable String[]>> chain;
    private final Derived<List<Chain<@Nullable String[]>>> eachRule;
    private final AtomicBoolean reordered;
    private final @Nullable Priority priority;

    private Limits(Engine engine, List<String> names, List<String> dimensions, @Nullable Priority priority) {
        this.engine = engine;
        this.names = names;
        this.reader = new NamedValues(dimensions);
        this.arity = dimensions.size();
        this.reordered = new AtomicBoolean();
        this.priority = priority;
        for (String name : names) {
            ResolvedRule rule = engine.book().use(name);
            dimensionsOf(rule).forEach(dimension -> reader.require(rule, dimension));
            reader.accept(rule);
        }
        use();
        this.chain = engine.derive(rules -> {
            use();
            return rules.chain(names, reader);
        });
        this.eachRule = engine.derive(rules -> {
            use();
            return names.stream()
                    .map(name -> rules.chain(List.of(name), reader))
                    .toList();
        });
    }

    private Limits(Limits same, Priority priority) {
        this.engine = same.engine;
        this.names = same.names;
        this.reader = same.reader;
        this.arity = same.arity;
        this.chain = same.chain;
        this.eachRule = same.eachRule;
        this.reordered = same.reordered;
        this.priority = priority;
    }

    static Limits of(Engine engine, List<String> names) {
        if (names.isEmpty()) {
            throw new IllegalArgumentException("Name at least one rule");
        }
        return new Limits(
                engine,
                names.stream().distinct().toList(),
                names.stream()
                        .map(engine.book()::use)
                        .flatMap(Limits::dimensionsOf)
                        .distinct()
                        .toList(),
                null);
    }

    /** From now on, a change of the rules that these calls could not follow is refused. */
    private void use() {
        names.forEach(name -> engine.book().use(name, reader));
    }

    /**
     * The same rules, taking their values in this order whatever the configuration says later.
     *
     * @throws ConfigException if a rule needs a dimension that is not among them
     */
    public Limits by(String... dimensions) {
        try {
            var limits = new Limits(
                    engine,
                    names,
                    Arrays.stream(dimensions).map(Dimensions::normalise).toList(),
                    priority);
            // Unless it is called itself, this one was only a step on the way.
            if (!reordered.getAndSet(true)) {
                names.forEach(name -> engine.book().release(name, reader));
            }
            return limits;
        } catch (SyntaxException e) {
            throw new ConfigException(String.valueOf(e.getMessage()));
        }
    }

    /** The same rules for calls of this class. It matters only to those that have {@code priority}. */
    public Limits withPriority(Priority priority) {
        return new Limits(this, Objects.requireNonNull(priority));
    }

    /** What {@link #tryAcquire} takes. Unless {@link #by} says otherwise, the order in which the rules name them. */
    public List<String> dimensions() {
        return reader.dimensions();
    }

    /** Decides a call, given a value for each of the {@link #dimensions()}; null if it has none. */
    public Decision tryAcquire(@Nullable String... values) {
        return Waiter.await(attempt(values, Chain.RULE_COST));
    }

    /** Decides a call that uses {@code cost} in place of each rule's cost. */
    public Decision tryAcquire(long cost, @Nullable String... values) {
        return Waiter.await(attempt(values, Charge.checked(cost)));
    }

    /** Decides a call with a cost for each rule, by the rule's name. One that is left out takes its own cost. */
    public Decision tryAcquire(Map<String, ? extends Number> costs, @Nullable String... values) {
        return Waiter.await(attempt(values, costs));
    }

    /** Decides a call without blocking, also where a rule has a {@code queue} or is exact. */
    public CompletionStage<Decision> tryAcquireAsync(@Nullable String... values) {
        return Waiter.future(attempt(values, Chain.RULE_COST));
    }

    /** The same with a cost for each rule. */
    public CompletionStage<Decision> tryAcquireAsync(Map<String, ? extends Number> costs, @Nullable String... values) {
        return Waiter.future(attempt(values, costs));
    }

    private Decision attempt(@Nullable String[] call, long cost) {
        return chain.get().attempt(whole(call), cost, Patience.AS_RULED);
    }

    private Decision attempt(@Nullable String[] call, Map<String, ? extends Number> costs) {
        if (!names.containsAll(costs.keySet())) {
            throw new IllegalArgumentException("Expected costs for some of " + names + ", but got " + costs.keySet());
        }
        Bundle bundle = new Bundle();
        List<Chain<@Nullable String[]>> chains = eachRule.get();
        for (int i = 0; i < chains.size(); i++) {
            Number cost = costs.get(names.get(i));
            bundle.add(chains.get(i), whole(call), cost == null ? Chain.RULE_COST : Charge.checked(cost.longValue()));
        }
        return bundle.attempt(Patience.AS_RULED);
    }

    private @Nullable String[] whole(@Nullable String[] call) {
        if (call.length != arity) {
            throw new IllegalArgumentException(
                    "Expected a value for each of " + dimensions() + ", but got " + call.length);
        }
        if (priority == null) {
            return call;
        }
        @Nullable String[] ranked = Arrays.copyOf(call, arity + 1);
        ranked[arity] = priority.name();
        return ranked;
    }

    private static Stream<String> dimensionsOf(Rule rule) {
        return Stream.concat(
                ResolvedRule.of(rule).dimensions().stream(),
                rule.planLimits().isEmpty() ? Stream.empty() : Stream.of(By.PLAN));
    }
}
