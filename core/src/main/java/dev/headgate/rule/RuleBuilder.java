package dev.headgate.rule;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.CalendarUnit;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Mode;
import dev.headgate.annotations.OnFailure;
import dev.headgate.annotations.Priority;
import dev.headgate.annotations.Scope;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.rule.RuleSpec;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds a {@link Rule}, with the fields of {@link dev.headgate.annotations.RateLimit}. A value that cannot be read
 * throws {@link ConfigException} at once; ranges and combinations are checked by {@link #build()}.
 */
public final class RuleBuilder {
    private RuleSpec spec;

    RuleBuilder(RuleSpec spec) {
        this.spec = spec;
    }

    public RuleBuilder limit(long limit) {
        return set(Field.LIMIT, limit);
    }

    public RuleBuilder per(String per) {
        return set(Field.PER, per);
    }

    public RuleBuilder per(Duration per) {
        return set(Field.PER, per);
    }

    /** Counts by the calendar, in place of {@code per}. */
    public RuleBuilder calendar(CalendarUnit unit) {
        return set(Field.CALENDAR, unit);
    }

    public RuleBuilder zone(String zone) {
        return set(Field.ZONE, zone);
    }

    public RuleBuilder zone(ZoneId zone) {
        return set(Field.ZONE, zone);
    }

    /** Takes the day on which each key's periods begin from the function registered under this name. */
    public RuleBuilder anchor(String name) {
        return set(Field.ANCHOR, name);
    }

    /** Takes each key's limit from the function registered under this name. */
    public RuleBuilder limitFrom(String name) {
        return set(Field.LIMIT_FROM, name);
    }

    public RuleBuilder by(String... dimensions) {
        return set(Field.BY, List.of(dimensions));
    }

    public RuleBuilder whenMissing(WhenMissing whenMissing) {
        return set(Field.WHEN_MISSING, whenMissing);
    }

    public RuleBuilder fold(boolean fold) {
        return set(Field.FOLD, fold);
    }

    public RuleBuilder algorithm(Algorithm algorithm) {
        return set(Field.ALGORITHM, algorithm);
    }

    public RuleBuilder burst(long burst) {
        return set(Field.BURST, burst);
    }

    public RuleBuilder pace(String pace) {
        return set(Field.PACE, pace);
    }

    public RuleBuilder pace(Duration pace) {
        return set(Field.PACE, pace);
    }

    public RuleBuilder scope(Scope scope) {
        return set(Field.SCOPE, scope);
    }

    /** As a fraction: 0.05 is 5%. */
    public RuleBuilder tolerance(double fraction) {
        return set(Field.TOLERANCE, fraction);
    }

    /** As a percentage, such as {@code "5%"}. */
    public RuleBuilder tolerance(String percentage) {
        return set(Field.TOLERANCE, percentage);
    }

    public RuleBuilder consistency(Consistency consistency) {
        return set(Field.CONSISTENCY, consistency);
    }

    public RuleBuilder onFailure(OnFailure onFailure) {
        return set(Field.ON_FAILURE, onFailure);
    }

    public RuleBuilder cost(long cost) {
        return set(Field.COST, cost);
    }

    /** Takes each request's cost from the function registered under this name. */
    public RuleBuilder costFunction(String name) {
        return set(Field.COST, name);
    }

    public RuleBuilder count(Count count) {
        return set(Field.COUNT, count);
    }

    public RuleBuilder queue(String queue) {
        return set(Field.QUEUE, queue);
    }

    public RuleBuilder queue(Duration queue) {
        return set(Field.QUEUE, queue);
    }

    /** Sheds lower classes first, for calls and endpoints that name their own. */
    public RuleBuilder priority() {
        return priority(spec.get(Field.PRIORITY, Map.of()));
    }

    /** The same, and puts the requests that meet one of the conditions in a class. */
    public RuleBuilder priority(Priority priority, Condition... anyOf) {
        Map<Priority, List<Condition>> classes = new LinkedHashMap<>(spec.get(Field.PRIORITY, Map.of()));
        classes.put(priority, List.of(anyOf));
        return priority(classes);
    }

    /** Replaces the conditions of all classes. */
    public RuleBuilder priority(Map<Priority, List<Condition>> classes) {
        return set(Field.PRIORITY, classes);
    }

    public RuleBuilder fairBy(String... dimensions) {
        return set(Field.FAIR_BY, List.of(dimensions));
    }

    public RuleBuilder ban(String ban) {
        return set(Field.BAN, ban);
    }

    public RuleBuilder ban(Duration ban) {
        return set(Field.BAN, ban);
    }

    /** Lock-outs that lengthen with each repeat. */
    public RuleBuilder bans(String... lengths) {
        return set(Field.BAN, List.of(lengths));
    }

    /** The parts of the limit, such as {@code "80%"}, at which listeners hear of a key. */
    public RuleBuilder thresholds(String... percentages) {
        return set(Field.THRESHOLDS, List.of(percentages));
    }

    public RuleBuilder failureWhen(Condition... anyOf) {
        return set(Field.FAILURE_WHEN, List.of(anyOf));
    }

    public RuleBuilder resetOnSuccess(boolean reset) {
        return set(Field.RESET_ON_SUCCESS, reset);
    }

    public RuleBuilder reply(String contentType, String body) {
        return set(Field.REPLY, Map.of("contentType", contentType, "body", body));
    }

    public RuleBuilder when(Condition... anyOf) {
        return set(Field.WHEN, List.of(anyOf));
    }

    public RuleBuilder unless(Condition... anyOf) {
        return set(Field.UNLESS, List.of(anyOf));
    }

    public RuleBuilder fallback(String name) {
        return set(Field.FALLBACK, name);
    }

    public RuleBuilder mode(Mode mode) {
        return set(Field.MODE, mode);
    }

    /** Replaces all overrides by key. */
    public RuleBuilder keyLimits(Map<String, Long> limits) {
        return set(Field.KEY_LIMITS, limits);
    }

    /** Replaces all overrides by plan. */
    public RuleBuilder planLimits(Map<String, Long> limits) {
        return set(Field.PLAN_LIMITS, limits);
    }

    /** Adds an override for one key. */
    public RuleBuilder keyLimit(String key, long limit) {
        return addLimit(Field.KEY_LIMITS, key, limit);
    }

    /** Adds an override for one plan. */
    public RuleBuilder planLimit(String plan, long limit) {
        return addLimit(Field.PLAN_LIMITS, plan, limit);
    }

    public RuleBuilder exemptKeys(String... keys) {
        return set(Field.EXEMPT_KEYS, List.of(keys));
    }

    public RuleBuilder exemptRanges(String... ranges) {
        return set(Field.EXEMPT_RANGES, List.of(ranges));
    }

    public RuleBuilder paths(String... patterns) {
        return set(Field.PATHS, List.of(patterns));
    }

    public RuleBuilder methods(String... methods) {
        return set(Field.METHODS, List.of(methods));
    }

    /** The rule, or a {@link ConfigException} that names the field and the cause. */
    public Rule build() {
        return ResolvedRule.of(spec);
    }

    private RuleBuilder addLimit(Field field, String name, long limit) {
        Map<String, Long> limits = new LinkedHashMap<>(spec.get(field, Map.<String, Long>of()));
        limits.put(name, limit);
        return set(field, limits);
    }

    private RuleBuilder set(Field field, Object value) {
        spec = spec.with(field, value);
        return this;
    }
}
