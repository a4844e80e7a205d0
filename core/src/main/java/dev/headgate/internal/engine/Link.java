package dev.headgate.internal.engine;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.decision.Decision;
import dev.headgate.internal.share.Verdict;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Keys;
import dev.headgate.rule.Rule;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One rule of a plan, with the readers that find its key, plan and cost in a request. */
final class Link<R> {
    /** Cheapest first, and coarse before fine: the fewer dimensions and the higher the rate, the coarser. */
    static final Comparator<Link<?>> ORDER = Comparator.<Link<?>, Boolean>comparing(
                    step -> step.rule.consistency() == Consistency.EXACT)
            .thenComparing(step -> step.effort)
            .thenComparingInt(step -> step.sources.length)
            .thenComparingDouble(
                    step -> -(double) step.rule.limit() / step.rule.per().toMillis())
            .thenComparing(step -> step.rule.name());

    private static final String PLAN = "plan";

    private record Formatted(String value, @Nullable String part) {}

    final Limiter limiter;
    private final Rule rule;
    private final Source<R>[] sources;
    private final @Nullable Source<R> address;
    private final @Nullable Source<R> plan;
    private final @Nullable ToLongFunction<R> costFunction;
    private final @Nullable Predicate<R> exempt;
    private final Effort effort;
    private final @Nullable Function<R, @Nullable String> first;
    private final @Nullable Shortcut shortcut;
    private @Nullable Formatted constant;

    @SuppressWarnings("unchecked")
    Link(Limiter limiter, KeyReader<R> vocabulary) {
        this.limiter = limiter;
        this.rule = limiter.rule();
        this.sources =
                (Source<R>[]) rule.by().stream().map(vocabulary::dimension).toArray(Source<?>[]::new);
        this.address = rule.whenMissing() == WhenMissing.IP && sources.length > 0 ? vocabulary.dimension(By.IP) : null;
        this.plan = rule.planLimits().isEmpty() ? null : vocabulary.dimension(PLAN);
        String function = rule.costFunction();
        this.costFunction = function == null ? null : vocabulary.cost(function);
        this.exempt = rule.exemptRanges().isEmpty() ? null : vocabulary.within(rule.exemptRanges());
        this.first = sources.length == 0 ? null : sources[0].reader();
        this.shortcut = exempt == null && plan == null && function == null ? Shortcut.of(limiter) : null;
        Effort least = function != null ? Effort.APPLICATION : plan != null ? plan.effort() : Effort.CONSTANT;
        this.effort = Arrays.stream(sources).map(Source::effort).reduce(least, (a, b) -> a.compareTo(b) > 0 ? a : b);
    }

    /** Returns the request's {@link Charge}, not yet committed; or the decision, if that needs no counter. */
    Decision prepare(R request) {
        if (shortcut == null) {
            return prepare(request, Limiter.RULE_COST);
        }
        String value = readFirst(request);
        Charge usual = first == null ? shortcut.charge() : shortcut.charge(value);
        return usual != null ? usual : prepare(request, value, Limiter.RULE_COST);
    }

    /** The same, at a cost that the caller names. */
    Decision prepare(R request, long cost) {
        return exempts(request) ? Unlimited.ALLOWED : prepare(request, readFirst(request), cost);
    }

    private Decision prepare(R request, @Nullable String firstValue, long cost) {
        Object key = key(request, firstValue);
        if (key == null) {
            return limiter.keyMissing();
        }
        long amount = cost == Limiter.RULE_COST ? cost(request) : cost;
        return limiter.prepare(key, plan == null ? null : plan.reader().apply(request), amount);
    }

    /** Returns the key that the request counts under, or null if the rule leaves it alone or it lacks one. */
    @Nullable
    Object countedKey(R request) {
        Object key = exempts(request) ? null : key(request, readFirst(request));
        return key == null || limiter.allowances.exempts(key) ? null : key;
    }

    /**
     * Returns the request's refused charge, if this rule is known to keep it out for longer than {@code nanos}. Runs
     * none of the application's code, and tracks no new key.
     */
    @Nullable
    Charge spentBeyond(long nanos, R request) {
        boolean brief = Math.max(limiter.table.window().nanos(), limiter.banNanos) <= nanos;
        Object key = brief || effort == Effort.APPLICATION ? null : countedKey(request);
        Counter counter = key == null ? null : limiter.table.find(key);
        if (counter == null || (!counter.is(Counter.BLOCKED) && counter.remaining(limiter.now()) >= rule.cost())) {
            return null;
        }
        return prepare(request) instanceof Charge charge
                        && Admission.refusedEarly(charge)
                        && charge.verdict == Verdict.FULL
                        && charge.nanos > nanos
                        && !Waiter.mayWait(charge, Patience.AS_RULED)
                ? charge
                : null;
    }

    private boolean exempts(R request) {
        return exempt != null && exempt.test(request);
    }

    private @Nullable String readFirst(R request) {
        return first == null ? null : first.apply(request);
    }

    private long cost(R request) {
        return costFunction == null ? rule.cost() : Math.max(0, costFunction.applyAsLong(request));
    }

    /** A constant, such as the name of an endpoint, may be long enough to be hashed; that is done once. */
    private @Nullable String part(int index, @Nullable String value) {
        if (value == null || value.length() <= KeyFormat.LONGEST_PART || sources[index].effort() != Effort.CONSTANT) {
            return limiter.format.part(index, value);
        }
        Formatted last = constant;
        if (last == null || !last.value.equals(value)) {
            last = new Formatted(value, limiter.format.part(index, value));
            constant = last;
        }
        return last.part;
    }

    private @Nullable Object key(R request, @Nullable String firstValue) {
        Object key = null;
        for (int i = 0; i < sources.length; i++) {
            String part = part(i, i == 0 ? firstValue : sources[i].reader().apply(request));
            if (part != null) {
                key = Keys.append(key, part);
            } else if (address != null) {
                String ip = address.reader().apply(request);
                key = Keys.append(Keys.append(key, Keys.NONE), ip == null ? Keys.NONE : ip);
            } else {
                return null;
            }
        }
        return key == null ? Keys.NONE : key;
    }
}
