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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A valid, immutable rule with its defaults resolved. Two rules are equal if all their fields are, wherever they were
 * written. {@link dev.headgate.annotations.RateLimit} describes the fields.
 *
 * <pre>{@code Rule.named("search").limit(100).per("1m").by(By.USER).build()}</pre>
 */
public abstract class Rule {
    private final Map<?, ?> values;

    /** For Headgate alone. Start a rule with {@link #named}. */
    protected Rule(Map<?, ?> values) {
        this.values = values;
    }

    /** Starts a rule in code. */
    public static RuleBuilder named(String name) {
        return new RuleBuilder(RuleSpec.at("Rule.named").with(Field.NAME, name));
    }

    /** Starts a rule that differs from this one in some fields. */
    public RuleBuilder toBuilder() {
        return new RuleBuilder(ResolvedRule.of(this).spec());
    }

    /** Printable ASCII, at most 200 characters. Rules of one name share a counter. */
    public String name() {
        return get(Field.NAME);
    }

    /** How much one key may use; 0 blocks all. */
    public long limit() {
        return get(Field.LIMIT);
    }

    /** The window; for concurrency, the longest that a permit may be held. For a calendar rule, 1, 7 or 30 days. */
    public Duration per() {
        return get(Field.PER);
    }

    /** The period, if the rule follows the calendar. */
    public @Nullable CalendarUnit calendar() {
        return values.get(Field.CALENDAR) instanceof CalendarUnit unit ? unit : null;
    }

    /** Where a calendar's days begin. */
    public ZoneId zone() {
        return get(Field.ZONE);
    }

    /** The function that gives the day on which a key's periods begin. */
    public @Nullable String anchor() {
        return values.get(Field.ANCHOR) instanceof String function ? function : null;
    }

    /** The function that gives a key's limit. */
    public @Nullable String limitFrom() {
        return values.get(Field.LIMIT_FROM) instanceof String function ? function : null;
    }

    /** The dimensions of the key, with header names in lower case. Empty for one counter. */
    public List<String> by() {
        return get(Field.BY);
    }

    public WhenMissing whenMissing() {
        return get(Field.WHEN_MISSING);
    }

    /** Whether the key's letter case and space are folded. */
    public boolean fold() {
        return get(Field.FOLD);
    }

    public Algorithm algorithm() {
        return get(Field.ALGORITHM);
    }

    /** The size of a token bucket; otherwise the limit. */
    public long burst() {
        return get(Field.BURST);
    }

    /** The span over which the limit is spread, if any. */
    public @Nullable Duration pace() {
        return Duration.ZERO.equals(get(Field.PACE)) ? null : get(Field.PACE);
    }

    public Scope scope() {
        return get(Field.SCOPE);
    }

    /** The fraction of the limit by which the fleet may pass it. */
    public double tolerance() {
        return get(Field.TOLERANCE);
    }

    public Consistency consistency() {
        return get(Field.CONSISTENCY);
    }

    public OnFailure onFailure() {
        return get(Field.ON_FAILURE);
    }

    /** What a request uses, unless there is a cost function. */
    public long cost() {
        return values.get(Field.COST) instanceof Long cost ? cost : 1;
    }

    public @Nullable String costFunction() {
        return values.get(Field.COST) instanceof String function ? function : null;
    }

    public Count count() {
        return get(Field.COUNT);
    }

    /** The longest wait for a permit; zero for none. */
    public Duration queue() {
        return get(Field.QUEUE);
    }

    /** The conditions of the classes {@code critical} and {@code low}; empty if the rule has no classes. */
    public Map<Priority, List<Condition>> priority() {
        return get(Field.PRIORITY);
    }

    /** The dimensions that name a tenant, among which a short limit is divided; empty for none. */
    public List<String> fairBy() {
        return get(Field.FAIR_BY);
    }

    /** The lock-out after a first breach; zero for none. */
    public Duration ban() {
        return bans().stream().findFirst().orElse(Duration.ZERO);
    }

    /** The lock-outs after the first breach and after each repeat. The last one holds for all that follow. */
    public List<Duration> bans() {
        return values.get(Field.BAN) instanceof Duration one ? one.isZero() ? List.of() : List.of(one) : get(Field.BAN);
    }

    /** The parts of the limit at which listeners hear of a key, such as {@code 80%}, from the lowest up. */
    public List<String> thresholds() {
        return get(Field.THRESHOLDS);
    }

    /** The answers that are failures; empty for every status from 400 to 499. */
    public List<Condition> failureWhen() {
        return get(Field.FAILURE_WHEN);
    }

    public boolean resetOnSuccess() {
        return get(Field.RESET_ON_SUCCESS);
    }

    /** The {@code contentType} and {@code body} of its 429; empty for the standard one. */
    public Map<String, String> reply() {
        return get(Field.REPLY);
    }

    /** A request must meet one of these, if there are any. */
    public List<Condition> when() {
        return get(Field.WHEN);
    }

    /** A request must meet none of these. */
    public List<Condition> unless() {
        return get(Field.UNLESS);
    }

    public @Nullable String fallback() {
        return values.get(Field.FALLBACK) instanceof String name ? name : null;
    }

    public Mode mode() {
        return get(Field.MODE);
    }

    /** Overrides by key; a composite key is its parts joined by {@code |}. */
    public Map<String, Long> keyLimits() {
        return get(Field.KEY_LIMITS);
    }

    /** Overrides by the value of the dimension {@code plan}. */
    public Map<String, Long> planLimits() {
        return get(Field.PLAN_LIMITS);
    }

    public List<String> exemptKeys() {
        return get(Field.EXEMPT_KEYS);
    }

    /** Client addresses and CIDR ranges that are left alone. */
    public List<String> exemptRanges() {
        return get(Field.EXEMPT_RANGES);
    }

    /** The path patterns of the requests that this rule applies to without an annotation. */
    public List<String> paths() {
        return get(Field.PATHS);
    }

    /** Upper-case HTTP methods that narrow the paths; empty for all. */
    public List<String> methods() {
        return get(Field.METHODS);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // each field's reader gives it one type
    private <T> T get(Field field) {
        return (T) Objects.requireNonNull(values.get(field));
    }
}
