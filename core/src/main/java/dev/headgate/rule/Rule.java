package dev.headgate.rule;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Mode;
import dev.headgate.annotations.OnFailure;
import dev.headgate.annotations.Scope;
import dev.headgate.annotations.WhenMissing;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A valid, immutable rule with its defaults resolved. Two rules are equal if all their fields are, wherever they were
 * written. {@link dev.headgate.annotations.RateLimit} describes the fields.
 *
 * <pre>{@code Rule.named("search").limit(100).per("1m").by(By.USER).build()}</pre>
 */
public final class Rule {
    private final RuleSpec spec;
    private final Terms terms;
    private final int hash;
    private final @Nullable Rule paced;
    private final Cohort cohort;
    private final @Nullable Rule canary;

    private Rule(RuleSpec spec, Terms terms, Cohort cohort, @Nullable Rule canary) {
        this.spec = spec;
        this.terms = terms;
        this.hash = terms.hashCode();
        this.cohort = cohort;
        this.canary = canary;
        RuleSpec second = terms.pace().isZero() ? null : Pacing.secondRule(spec, terms);
        this.paced = second == null ? null : new Rule(second, Terms.of(second), cohort, null);
    }

    /** Starts a rule in code. */
    public static RuleBuilder named(String name) {
        return new RuleBuilder(RuleSpec.at("Rule.named").with(Field.NAME, name));
    }

    static Rule of(RuleSpec spec) {
        return new Rule(spec, RuleValidator.check(spec), Cohort.ALL, null);
    }

    Rule forCohort(Cohort keys, @Nullable Rule forCanary) {
        return new Rule(spec, terms, keys, forCanary);
    }

    /** Starts a rule that differs from this one in some fields. */
    public RuleBuilder toBuilder() {
        return new RuleBuilder(spec);
    }

    /** Printable ASCII, at most 200 characters. Rules of one name share a counter. */
    public String name() {
        return terms.name();
    }

    /** How much one key may use; 0 blocks all. */
    public long limit() {
        return terms.limit();
    }

    /** The window; for concurrency, the longest that a permit may be held. */
    public Duration per() {
        return terms.per();
    }

    /** The dimensions of the key, with header names in lower case. Empty for one counter. */
    public List<String> by() {
        return terms.by();
    }

    public WhenMissing whenMissing() {
        return terms.whenMissing();
    }

    /** Whether the key's letter case and space are folded. */
    public boolean fold() {
        return terms.fold();
    }

    public Algorithm algorithm() {
        return terms.algorithm();
    }

    /** The size of a token bucket; otherwise the limit. */
    public long burst() {
        return terms.burst();
    }

    public Scope scope() {
        return terms.scope();
    }

    /** The fraction of the limit by which the fleet may pass it. */
    public double tolerance() {
        return terms.tolerance();
    }

    public Consistency consistency() {
        return terms.consistency();
    }

    public OnFailure onFailure() {
        return terms.onFailure();
    }

    /** What a request uses, unless there is a cost function. */
    public long cost() {
        return terms.cost();
    }

    public @Nullable String costFunction() {
        return terms.costFunction();
    }

    public Count count() {
        return terms.count();
    }

    /** The longest wait for a permit; zero for none. */
    public Duration queue() {
        return terms.queue();
    }

    /** The lock-out after a breach; zero for none. */
    public Duration ban() {
        return terms.ban();
    }

    public @Nullable String fallback() {
        return terms.fallback();
    }

    public Mode mode() {
        return terms.mode();
    }

    /** Overrides by key; a composite key is its parts joined by {@code |}. */
    public Map<String, Long> keyLimits() {
        return terms.keyLimits();
    }

    /** Overrides by the value of the dimension {@code plan}. */
    public Map<String, Long> planLimits() {
        return terms.planLimits();
    }

    public List<String> exemptKeys() {
        return terms.exemptKeys();
    }

    /** Client addresses and CIDR ranges that are left alone. */
    public List<String> exemptRanges() {
        return terms.exemptRanges();
    }

    /** The path patterns of the requests that this rule applies to without an annotation. */
    public List<String> paths() {
        return terms.paths();
    }

    /** Upper-case HTTP methods that narrow the paths; empty for all. */
    public List<String> methods() {
        return terms.methods();
    }

    /** The span over which the limit is spread, if any. */
    public @Nullable Duration pace() {
        return paced == null ? null : terms.pace();
    }

    /** The second rule that {@link #pace()} compiles to. */
    public @Nullable Rule paced() {
        return paced;
    }

    /** The keys that this version applies to: all, unless a canary is running. */
    public Cohort cohort() {
        return cohort;
    }

    /** The version that applies to the canary's keys in place of this one. */
    public @Nullable Rule canary() {
        return canary;
    }

    /** The name under which this version's decisions are counted. */
    public String label() {
        return cohort.canary() ? name() + Cohort.CANARY_SUFFIX : name();
    }

    /** Whether the field was written, and is not merely a default. */
    public boolean gives(Field field) {
        return spec.has(field);
    }

    /** An error about one of this rule's fields, which names the place where that field was written. */
    public ConfigException problem(Field field, String cause) {
        return spec.problem(field, cause);
    }

    RuleSpec spec() {
        return spec;
    }

    /** A field's value in YAML's words. Keys are counted and not shown, since they may be secrets. */
    public String show(Field field) {
        return terms.show(field);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Rule rule
                        && hash == rule.hash
                        && terms.equals(rule.terms)
                        && cohort.equals(rule.cohort)
                        && Objects.equals(canary, rule.canary));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** The fields that were given, in YAML's words. Keys are counted and not shown, since they may be secrets. */
    @Override
    public String toString() {
        return spec.given().stream()
                .map(field -> field.word() + ": " + show(field))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
