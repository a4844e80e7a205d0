package dev.headgate.internal.engine;

import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.rule.RuleSet;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules in force at one moment, ready to decide. Immutable: using an old set changes nothing about the new one. */
public final class CompiledRules {
    final RuleSet source;
    private final Map<String, CompiledRule> byName;
    private final List<Tally> inForce;
    private final Tallies tallies;

    CompiledRules(RuleSet source, Map<String, CompiledRule> byName, Tallies tallies) {
        this.source = source;
        this.byName = byName;
        this.inForce = limiters().map(limiter -> limiter.tally).toList();
        this.tallies = tallies;
    }

    public @Nullable CompiledRule named(String name) {
        return byName.get(name);
    }

    public Collection<CompiledRule> all() {
        return byName.values();
    }

    /** The rules as they were written. */
    public List<ResolvedRule> rules() {
        return source.all();
    }

    /** One for each rule, pace and canary. */
    public List<Tally> tallies() {
        return inForce;
    }

    /** The totals by class of each rule that has {@code priority}, by the name that its decisions are counted under. */
    public Map<String, ClassTally> classTallies() {
        Map<String, ClassTally> byLabel = new HashMap<>();
        limiters().forEach(limiter -> {
            if (limiter.divisions != null && !limiter.rule.priority().isEmpty()) {
                byLabel.put(limiter.rule.label(), limiter.divisions.classes(limiter.rule));
            }
        });
        return byLabel;
    }

    /** What reads each adaptive rule, by the name that its decisions are counted under. */
    public Map<String, Supplier<Optional<Occupancy>>> occupancies() {
        Map<String, Supplier<Optional<Occupancy>>> byLabel = new HashMap<>();
        limiters()
                .filter(limiter -> limiter.window.adapts())
                .forEach(
                        limiter -> byLabel.put(limiter.rule.label(), () -> Optional.ofNullable(Occupancy.of(limiter))));
        return byLabel;
    }

    /** Links the rules of these names, which must be in force. */
    public <R> Chain<R> chain(List<String> names, KeyReader<R> reader) {
        return link(
                names.stream()
                        .distinct()
                        .map(name -> Objects.requireNonNull(named(name), name))
                        .toList(),
                rule -> reader);
    }

    /** Links one or more rules, each with a reader of its own. */
    public <R> Chain<R> link(List<CompiledRule> rules, Function<Rule, KeyReader<R>> readers) {
        List<Link<R>> links = new ArrayList<>();
        for (CompiledRule rule : rules) {
            KeyReader<R> reader = readers.apply(rule.rule());
            rule.limiters().forEach(limiter -> links.add(new Link<>(limiter, reader)));
        }
        // Conditions make as many combinations of rules as clients care to, and each joint tally would stay.
        boolean joint = links.size() > 1
                && links.stream().noneMatch(link -> link.limiter.shadow || link.limiter.rule.hasConditions());
        return new Chain<>(
                links,
                joint
                        ? tallies.joint(
                                links.stream().map(link -> link.limiter.tally).collect(Collectors.toSet()))
                        : null);
    }

    /** Resets every key that has a counter on this node, for an application's tests. */
    public CompletableFuture<Void> reset() {
        return CompletableFuture.allOf(limiters()
                .flatMap(limiter -> limiter.table.counters().toList().stream().map(c -> limiter.reset(c.key())))
                .toArray(CompletableFuture<?>[]::new));
    }

    Stream<Limiter> limiters() {
        return byName.values().stream().flatMap(rule -> rule.limiters().stream());
    }
}
