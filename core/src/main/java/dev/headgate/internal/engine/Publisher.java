package dev.headgate.internal.engine;

import dev.headgate.config.Settings;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.rule.RuleSet;
import dev.headgate.internal.share.Shares;
import dev.headgate.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compiles each change of the rules, once. Nothing else updates shares, or retires counters and tallies. */
final class Publisher {
    private static final long DROP_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** What is known of one kind of classes and tenants would keep room idle under another. */
    private record Divided(Shares shares, boolean hasClasses, List<String> fairBy) {}

    private final LayeredRules book;
    private final Settings settings;
    private final Clock clock;
    private final Lines lines;
    private final Blocks blocks;
    private final Lookups lookups;
    private final Function<ResolvedRule, Shares> newShares;
    private final Tallies tallies;
    private final List<Consumer<CompiledRules>> listeners = new ArrayList<>();
    private final Map<String, Shares> sharesById = new HashMap<>();

    /** The counters that no rule in force has. They stay until they are empty, so that a rollback finds its usage. */
    private final Set<String> retired = new HashSet<>();

    private final Map<Divided, Divisions> divisions = new HashMap<>();

    private boolean dropping;
    private volatile CompiledRules published;

    Publisher(
            LayeredRules book,
            Settings settings,
            Clock clock,
            Lines lines,
            Blocks blocks,
            Lookups lookups,
            Events events,
            Function<ResolvedRule, Shares> newShares) {
        this.book = book;
        this.settings = settings;
        this.clock = clock;
        this.lines = lines;
        this.blocks = blocks;
        this.lookups = lookups;
        this.tallies = new Tallies(events);
        this.published = new CompiledRules(new RuleSet(Map.of()), Map.of(), tallies);
        this.newShares = newShares;
    }

    /** Publishing on demand lets an application declare thousands of rules, one by one, at the cost of one change. */
    CompiledRules current() {
        CompiledRules known = published;
        return known.source == book.current() ? known : publish();
    }

    synchronized void listen(Consumer<CompiledRules> listener) {
        listener.accept(current());
        listeners.add(listener);
    }

    private synchronized CompiledRules publish() {
        RuleSet source = book.current();
        CompiledRules before = published;
        if (before.source == source) {
            return before;
        }
        Map<String, CompiledRule> byName = new LinkedHashMap<>();
        for (ResolvedRule rule : source.all()) {
            CompiledRule known = before.named(rule.name());
            byName.put(rule.name(), known != null && known.rule().equals(rule) ? known : compile(rule));
        }
        CompiledRules after = new CompiledRules(source, byName, tallies);
        published = after;
        retire(after);
        listeners.forEach(listener -> listener.accept(after));
        return after;
    }

    private CompiledRule compile(ResolvedRule rule) {
        KeyFormat format = new KeyFormat(rule, settings.dimensions());
        List<Limiter> limiters = new ArrayList<>();
        ResolvedRule version = rule;
        for (ResolvedRule part : rule.expand()) {
            version = part.name().equals(rule.name()) ? part : version;
            Shares shares = sharesById.computeIfAbsent(part.counterId(), id -> newShares.apply(part));
            shares.follow(part);
            LookedUp lookedUp = lookups.bind(version, part, shares.table().window());
            limiters.add(new Limiter(
                    part,
                    shares,
                    tallies.of(part.label()),
                    lines,
                    blocks,
                    clock,
                    format,
                    divisionsOf(part, shares),
                    lookedUp));
        }
        return new CompiledRule(rule, limiters);
    }

    private @Nullable Divisions divisionsOf(ResolvedRule rule, Shares shares) {
        var divided = new Divided(shares, !rule.priority().isEmpty(), rule.fairBy());
        return rule.ranks() ? divisions.computeIfAbsent(divided, _ -> new Divisions(shares, clock)) : null;
    }

    private void retire(CompiledRules inForce) {
        tallies.retain(new HashSet<>(inForce.tallies()));
        Set<Shares> used = inForce.limiters().map(limiter -> limiter.shares).collect(Collectors.toSet());
        Set<Divisions> ended = new HashSet<>(divisions.values());
        inForce.limiters().forEach(limiter -> ended.remove(limiter.divisions));
        divisions.values().removeAll(ended);
        ended.forEach(Divisions::retire);
        retired.clear();
        sharesById.forEach((id, shares) -> {
            if (!used.contains(shares)) {
                retired.add(id);
            }
        });
        dropLater();
    }

    private void dropLater() {
        if (!dropping && !retired.isEmpty()) {
            dropping = true;
            clock.schedule(DROP_NANOS, this::dropEmpty);
        }
    }

    private synchronized void dropEmpty() {
        for (String id : List.copyOf(retired)) {
            Shares shares = Objects.requireNonNull(sharesById.get(id));
            if (shares.table().isEmpty()) {
                shares.drop();
                sharesById.remove(id);
                retired.remove(id);
            }
        }
        dropping = false;
        dropLater();
    }
}
