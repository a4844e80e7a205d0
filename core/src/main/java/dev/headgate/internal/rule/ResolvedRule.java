package dev.headgate.internal.rule;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.CalendarUnit;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.OnFailure;
import dev.headgate.annotations.Scope;
import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.window.Periods;
import dev.headgate.internal.window.Rate;
import dev.headgate.internal.window.Window;
import dev.headgate.rule.Condition;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rule with its defaults filled in, with where each field was written, and with its part in a canary. */
public final class ResolvedRule extends Rule {
    private final RuleSpec spec;
    private final Map<Field, Object> values;
    private final boolean adapts;
    private final Cohort cohort;
    private final @Nullable ResolvedRule canary;

    private ResolvedRule(RuleSpec spec, Map<Field, Object> values, Cohort cohort, @Nullable ResolvedRule canary) {
        super(values);
        this.spec = spec;
        this.values = values;
        this.adapts = windowOf(spec).adapts();
        this.cohort = cohort;
        this.canary = canary;
    }

    /** Throws {@link ConfigException} unless the spec makes a valid rule. */
    public static ResolvedRule of(RuleSpec spec) {
        var rule = new ResolvedRule(spec, withDefaults(spec), Cohort.ALL, null);
        RuleValidator.check(rule);
        return rule;
    }

    public static ResolvedRule of(Rule rule) {
        return (ResolvedRule) rule;
    }

    private static Map<Field, Object> withDefaults(RuleSpec spec) {
        Map<Field, Object> values = new EnumMap<>(Field.class);
        for (Field field : Field.values()) {
            values.put(field, spec.get(field, field.otherwise));
        }
        if (spec.find(Field.CALENDAR) instanceof CalendarUnit unit) {
            values.put(Field.PER, Periods.usualLength(unit));
            values.put(Field.ALGORITHM, Algorithm.FIXED_WINDOW);
        }
        boolean adapts = windowOf(spec).adapts();
        long limit = spec.get(Field.LIMIT, adapts ? Ranges.MOST : 0L);
        values.put(Field.LIMIT, limit);
        if (adapts) {
            values.put(Field.SCOPE, spec.get(Field.SCOPE, Scope.NODE));
        }
        // A limit of 0 blocks all, also where it overrides a rule that has a burst.
        values.put(Field.BURST, limit == 0 ? 0L : spec.get(Field.BURST, limit));
        if (spec.find(Field.CONSISTENCY) == Consistency.EXACT && !spec.has(Field.ON_FAILURE)) {
            values.put(Field.ON_FAILURE, OnFailure.DENY);
        }
        return values;
    }

    /** What the algorithm of a spec is like, which may be incomplete. */
    static Window windowOf(RuleSpec spec) {
        return Window.of(
                spec.get(Field.ALGORITHM, (Algorithm) Field.ALGORITHM.otherwise), new Rate(Duration.ZERO, 0, 0, 0));
    }

    /** This rule for some of the keys, with the version that applies to the others. */
    ResolvedRule forCohort(Cohort keys, @Nullable ResolvedRule forCanary) {
        return new ResolvedRule(spec, values, keys, forCanary);
    }

    /** This version, and then the one that applies to a canary's keys in its place, if there is one. */
    public List<ResolvedRule> versions() {
        return canary == null ? List.of(this) : List.of(this, canary);
    }

    /** All that a call under this rule is decided by: each version, followed by the second rule of its pace. */
    public List<ResolvedRule> expand() {
        List<ResolvedRule> all = new ArrayList<>();
        for (ResolvedRule version : versions()) {
            all.add(version);
            if (version.pace() != null) {
                RuleSpec second = Pacing.secondRule(version);
                all.add(new ResolvedRule(second, withDefaults(second), version.cohort, null));
            }
        }
        return all;
    }

    /** Whether this is the rule of that name, or its pace. */
    public boolean belongsTo(String rule) {
        return name().equals(rule) || name().equals(RuleNames.fit(rule, Pacing.SUFFIX));
    }

    public Cohort cohort() {
        return cohort;
    }

    /** The name under which this version's decisions are counted. */
    public String label() {
        return cohort.canary() ? name() + Cohort.CANARY_SUFFIX : name();
    }

    /** Names the rule's counters among the fleet's. Part of the stored format, and short because notices carry it. */
    public String sharedId() {
        String window = calendar() != null ? show(Field.CALENDAR) : Long.toString(per().toMillis());
        String counted = window + ' ' + algorithm() + ' ' + by();
        return name() + ' ' + Integer.toUnsignedString(counted.hashCode(), Character.MAX_RADIX);
    }

    /** Versions of a rule that agree on this share their counters. */
    public String counterId() {
        return sharedId() + scope();
    }

    public Rate rate() {
        CalendarUnit unit = calendar();
        return new Rate(per(), limit(), burst(), cost(), unit == null ? null : new Periods(unit, zone()));
    }

    /** Whether it limits requests in a time, and not those in flight. */
    public boolean hasRate() {
        return window().hasRate();
    }

    /** Whether it finds its own limit, so that a refusal is no fault of the client's. */
    public boolean adapts() {
        return adapts;
    }

    /** Whether it decides who gives way when its limit is short. */
    public boolean ranks() {
        return !priority().isEmpty() || !fairBy().isEmpty();
    }

    /** The dimensions of its key, and then those of its tenant. */
    public List<String> dimensions() {
        return Stream.concat(by().stream(), fairBy().stream()).distinct().toList();
    }

    /** The field that names one of its {@link #dimensions}. */
    public Field fieldOf(String dimension) {
        return fairBy().contains(dimension) && !by().contains(dimension) ? Field.FAIR_BY : Field.BY;
    }

    public boolean hasConditions() {
        return !when().isEmpty() || !unless().isEmpty();
    }

    /** The first field that has one of its {@link #terms}, at which messages about that point. */
    public Field fieldOfTerm(String term) {
        Predicate<Condition> has = condition -> condition.terms().containsKey(term);
        return when().stream().anyMatch(has)
                ? Field.WHEN
                : unless().stream().anyMatch(has) ? Field.UNLESS : Field.PRIORITY;
    }

    /** The terms that its conditions have, such as {@code hosts} or {@code header:user-agent}. */
    public Stream<String> terms() {
        return Stream.concat(Stream.of(when(), unless()), priority().values().stream())
                .flatMap(List::stream)
                .flatMap(condition -> condition.terms().keySet().stream())
                .distinct();
    }

    public boolean asksWhoTheUserIs() {
        return terms().anyMatch(List.of(Conditions.ROLES, Conditions.AUTHENTICATED)::contains);
    }

    /** What the algorithm is like. */
    public Window window() {
        return Window.of(algorithm(), rate());
    }

    public RuleSpec spec() {
        return spec;
    }

    /** An error about one of this rule's fields, which names the place where that field was written. */
    public ConfigException problem(Field field, String cause) {
        return spec.problem(field, cause);
    }

    public boolean isDefault(Field field) {
        return field.otherwise.equals(spec.get(field, field.otherwise));
    }

    /** A field's value in YAML's words. Keys are counted and not shown, since they may be secrets. */
    public String show(Field field) {
        Object value = Objects.requireNonNull(values.get(field));
        if (field == Field.KEY_LIMITS || field == Field.EXEMPT_KEYS) {
            return spec.keys(field).size() + " keys #" + Integer.toHexString(value.hashCode());
        }
        if (field == Field.PRIORITY) {
            return Priorities.show(priority());
        }
        return Words.show(value instanceof Map<?, ?> limits ? new TreeMap<>(limits) : value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof ResolvedRule rule
                        && values.equals(rule.values)
                        && cohort.equals(rule.cohort)
                        && Objects.equals(canary, rule.canary));
    }

    @Override
    public int hashCode() {
        return name().hashCode();
    }

    /** The fields that were given. */
    @Override
    public String toString() {
        return spec.given().stream()
                .map(field -> field.word() + ": " + show(field))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
