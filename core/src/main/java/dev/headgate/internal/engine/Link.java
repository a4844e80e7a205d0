package dev.headgate.internal.engine;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.decision.Decision;
import dev.headgate.internal.rule.Field;
import dev.headgate.internal.window.Allowance;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.KeyTable;
import dev.headgate.internal.window.Keys;
import dev.headgate.rule.Rule;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One limiter of a chain, with the readers that find its key, plan and cost in a call. */
final class Link<R> {
    /** Cheapest first, and coarse before fine: the fewer dimensions and the higher the rate, the coarser. */
    static final Comparator<Link<?>> ORDER = Comparator.<Link<?>, Boolean>comparing(
                    link -> link.rule.consistency() == Consistency.EXACT)
            .thenComparing(link -> link.limiter.lookedUp != null)
            .thenComparing(link -> link.effort)
            .thenComparingInt(link -> link.parts.size())
            .thenComparingDouble(
                    link -> -(double) link.rule.limit() / link.rule.per().toMillis())
            .thenComparing(link -> link.rule.name());

    private record Formatted(String value, @Nullable String part) {}

    /** The application's functions that reading a call runs: registered dimensions, and the cost. */
    final Set<String> code = new HashSet<>();

    final Limiter limiter;
    final Effort effort;

    private final Rule rule;
    private final KeyTable table;
    private final Sampler keys;
    private final Allowance usual;
    private final int ruleCost;
    private final boolean estimates;
    private final List<Source<R>> parts;
    private final @Nullable Function<R, @Nullable String> first;
    private final @Nullable Source<R> address;
    private final @Nullable Source<R> plan;
    private final @Nullable ToLongFunction<R> costFunction;
    private final @Nullable Predicate<R> exempt;
    private final @Nullable Ranking<R> ranking;

    /** Whether all calls are treated alike, and a key of usual length is one value as it stands. */
    private final boolean plain;

    // Both race harmlessly. An admission looks again at a counter once it has the lock.
    private @Nullable Counter sole;
    private @Nullable Formatted constant;

    Link(Limiter limiter, KeyReader<R> reader) {
        this.limiter = limiter;
        rule = limiter.rule;
        table = limiter.table;
        keys = limiter.tally.keys;
        usual = limiter.allowances.usual;
        ruleCost = (int) rule.cost();
        estimates = reader.namesOneRule() || limiter.rule.spec().has(Field.COST);
        parts = reader.parts(rule);
        first = parts.isEmpty() ? null : parts.get(0).reader();
        address = rule.whenMissing() == WhenMissing.IP && !rule.by().isEmpty() ? reader.dimension(By.IP) : null;
        plan = rule.planLimits().isEmpty() ? null : reader.plan();
        String function = rule.costFunction();
        costFunction = function == null ? null : reader.cost(function);
        exempt = rule.exemptRanges().isEmpty() ? null : reader.within(rule.exemptRanges());
        ranking = Ranking.of(limiter, reader);
        plain = exempt == null
                && ranking == null
                && plan == null
                && costFunction == null
                && ruleCost > 0
                && parts.size() <= 1
                && limiter.allowances.uniform
                && limiter.format.isVerbatim()
                && !limiter.shadow;
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i).effort() == Effort.APPLICATION) {
                code.add(rule.by().get(i));
            }
        }
        if (plan != null && plan.effort() == Effort.APPLICATION) {
            code.add(By.PLAN);
        }
        if (costFunction != null) {
            code.add("cost:" + function);
        }
        Effort least = costFunction != null ? Effort.APPLICATION : plan != null ? plan.effort() : Effort.CONSTANT;
        if (ranking != null) {
            code.addAll(ranking.code);
            least = ranking.effort.compareTo(least) > 0 ? ranking.effort : least;
        }
        effort = parts.stream().map(Source::effort).reduce(least, (a, b) -> a.compareTo(b) > 0 ? a : b);
    }

    /** Returns the call's {@link Charge}, not yet committed; or the decision, if that needs no counter. */
    Decision charge(R call, long cost) {
        if (!plain || cost != Chain.RULE_COST || keys.isOpen() || limiter.blocks.anyKeyOf(rule)) {
            return chargeAny(call, cost);
        }
        // The commonest case is kept small enough to be compiled into its callers: a key that has a counter.
        String value = readFirst(call);
        Counter counter = first == null
                ? sole()
                : value == null || value.length() > KeyFormat.LONGEST_PART ? null : table.find(value);
        return counter != null
                ? new Charge(limiter, counter, usual, ruleCost, estimates)
                : charge(call, key(call, value), cost);
    }

    private @Nullable Counter sole() {
        Counter counter = sole;
        if (counter == null || counter.is(Counter.RETIRED)) {
            counter = table.find(Keys.NONE);
            sole = counter;
        }
        return counter;
    }

    private Decision chargeAny(R call, long cost) {
        try {
            boolean exempted = exempt != null && exempt.test(call);
            Object key = exempted && !limiter.blocks.anyKeyOf(rule) ? null : key(call);
            Refusal block = key == null ? null : block(call, key);
            if (key != null && block != null) {
                // The key may be spent or banned for longer than it is blocked.
                Counter counter = exempted ? null : table.find(key);
                return Refusals.prolong(
                        limiter.tally.counted(block, key),
                        counter == null ? null : limiter.charge(counter, plan(call), cost(call, cost)));
            }
            return exempted ? limiter.unlimited : charge(call, key, cost);
        } catch (Exception e) { // not only unchecked ones: the application's code need not be Java
            if (!limiter.shadow) {
                throw e;
            }
            limiter.tally.failed(e);
            return limiter.unlimited;
        }
    }

    private Decision charge(R call, @Nullable Object key, long cost) {
        if (key == null || limiter.allowances.exempts(key)) {
            return key == null ? limiter.keyMissing() : limiter.unlimited;
        }
        if (keys.isOpen()) {
            keys.requested(limiter.tally.rule(), key);
        }
        long amount = cost(call, cost);
        String tier = plan(call);
        boolean looksUp = limiter.lookedUp != null;
        Counter counter = amount == 0 || looksUp ? limiter.peek(key) : limiter.counter(key);
        Charge charge = limiter.charge(counter, tier, amount, estimates || cost != Chain.RULE_COST);
        if (NewKeys.isNew(charge)) {
            charge.counter = NewKeys.standIn(limiter, key, tier, argument(call, key));
        } else if (looksUp && amount > 0) {
            charge.counter = limiter.counter(key);
        }
        return ranked(charge, call);
    }

    /** Returns a key as the rule's functions take it. No database could find a secret by its hash. */
    String argument(R call, Object key) {
        Object sent = null;
        if (LookedUp.hasHash(key)) {
            for (Source<R> part : parts) {
                sent = Keys.append(
                        sent, Objects.requireNonNullElse(part.reader().apply(call), Keys.NONE));
            }
        }
        return LookedUp.argument(sent != null ? sent : key);
    }

    private Charge ranked(Charge charge, R call) {
        return ranking == null ? charge : ranking.rank(charge, call);
    }

    /** Returns the charge for work that is done, also for a key that is blocked; null if the rule leaves the call alone. */
    @Nullable
    Charge chargeDone(R call, long cost) {
        if (!limiter.window.hasRate()) {
            throw new IllegalArgumentException("The rule " + rule.name()
                    + " limits calls in flight, so work that is done cannot be charged to it");
        }
        if (rejectsAsKeyless(call)) {
            throw new IllegalArgumentException("The rule " + rule.name() + " needs a key: " + rule.by());
        }
        Object key = countedKey(call);
        long amount = cost(call, cost);
        if (key == null || amount == 0) {
            return null;
        }
        Charge charge = limiter.charge(limiter.counter(key), plan(call), amount);
        if (limiter.lookedUp != null && NewKeys.isNew(charge)) {
            limiter.lookedUp.learn(key, argument(call, key)); // the answer finds the counter
        }
        return ranked(charge, call);
    }

    /** Returns the charge of a call that is refused already for so long, if it could matter. Tracks no new key. */
    @Nullable
    Charge chargeIfKnown(R call, long cost, long refusedNanos) {
        boolean usualCost = cost == Chain.RULE_COST && costFunction == null;
        boolean brief = usualCost && !limiter.bans.any() && limiter.window.nanos() <= refusedNanos;
        Object key = brief || limiter.shadow ? null : countedKey(call);
        Counter counter = key == null ? null : table.find(key);
        if (key == null || (counter == null && usualCost)) {
            return null;
        }
        Charge charge = limiter.charge(counter != null ? counter : table.untracked(key), plan(call), cost(call, cost));
        return counter != null || charge.tooCostly() ? charge : null;
    }

    /** Returns the block of a call that is refused already, if any. Reading a shadow rule's key may fail, so it is left out. */
    @Nullable
    Refusal block(R call) {
        Object key = limiter.blocks.anyKeyOf(rule) && !limiter.shadow ? key(call) : null;
        return key == null ? null : block(call, key);
    }

    private @Nullable Refusal block(R call, Object key) {
        long nanos = limiter.blocks.nanos(rule, key);
        return nanos == 0 || (call instanceof Blocks.Sparable sparable && sparable.isSpared())
                ? null
                : Blocks.refusal(rule, nanos);
    }

    /** Whether the rule turns the call away for lack of its key. */
    boolean rejectsAsKeyless(R call) {
        return limiter.needsKey && (exempt == null || !exempt.test(call)) && key(call) == null;
    }

    /** Returns the key that the call counts under, or null if the rule leaves it alone or it lacks one. */
    @Nullable
    Object countedKey(R call) {
        Object key = exempt != null && exempt.test(call) ? null : key(call);
        return key == null || limiter.allowances.exempts(key) ? null : key;
    }

    @Nullable
    String plan(R call) {
        return plan == null ? null : plan.reader().apply(call);
    }

    private long cost(R call, long named) {
        if (named != Chain.RULE_COST) {
            return named;
        }
        return costFunction == null ? ruleCost : Math.max(0, costFunction.applyAsLong(call));
    }

    private @Nullable String readFirst(R call) {
        return first == null ? null : first.apply(call);
    }

    /** Returns null if the call lacks its key, and the rule has nothing to put in its place. */
    @Nullable
    Object key(R call) {
        return key(call, readFirst(call));
    }

    private @Nullable Object key(R call, @Nullable String firstValue) {
        Object key = null;
        for (int i = 0; i < parts.size(); i++) {
            String part = part(i, i == 0 ? firstValue : parts.get(i).reader().apply(call));
            if (part != null) {
                key = Keys.append(key, part);
            } else if (address != null) {
                key = Keys.append(
                        Keys.append(key, Keys.NONE),
                        Objects.requireNonNullElse(address.reader().apply(call), Keys.NONE));
            } else if (rule.by().isEmpty()) {
                key = Keys.append(key, Keys.NONE);
            } else {
                return null;
            }
        }
        return key == null ? Keys.NONE : key;
    }

    /** A constant, such as the name of an endpoint, may be long enough to be hashed; that is done once. */
    private @Nullable String part(int index, @Nullable String value) {
        if (value == null
                || value.length() <= KeyFormat.LONGEST_PART
                || parts.get(index).effort() != Effort.CONSTANT) {
            return limiter.format.part(index, value);
        }
        Formatted last = constant;
        if (last == null || !last.value.equals(value)) {
            last = new Formatted(value, limiter.format.part(index, value));
            constant = last;
        }
        return last.part;
    }
}
