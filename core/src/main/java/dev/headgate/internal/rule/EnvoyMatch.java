package dev.headgate.internal.rule;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Count;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.window.Digests;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A rule's field {@code envoy}: the descriptors of Envoy's that select it. Only the server acts on it.
 *
 * @param replaces the rules that are left out of a call which selects this one
 */
public record EnvoyMatch(String domain, List<Criterion> descriptor, List<String> replaces) {
    static final EnvoyMatch NONE = new EnvoyMatch("", List.of(), List.of());

    /**
     * One entry of a descriptor.
     *
     * @param value empty for any; {@code *} in it stands for any text
     * @param dimension the one that the entry's value is for; empty if the rule does not count by it
     */
    public record Criterion(String key, String value, String dimension) {
        @Override
        public String toString() {
            return label(key, value) + (dimension.isEmpty() ? "" : " as " + dimension);
        }
    }

    public static @Nullable EnvoyMatch of(Rule rule) {
        RuleSpec spec = ResolvedRule.of(rule).spec();
        return spec.has(Field.ENVOY) ? spec.get(Field.ENVOY, NONE) : null;
    }

    /** Names the rule that counts the descriptors which bring a limit of their own in this unit. */
    public static String ownLimits(String unit) {
        return "envoy-limit:" + unit;
    }

    public static boolean countsOwnLimits(Rule rule) {
        return rule.name().startsWith(ownLimits(""));
    }

    /** Whether the values of an entry must not be kept or shown. Entries are mostly named after headers. */
    public static boolean isSecret(String key) {
        return Dimensions.isSecret(key) || (!key.equals("generic_key") && Dimensions.isSecret(By.HEADER + key));
    }

    /** An entry as it may be shown. */
    public static String label(String key, String value) {
        return value.isEmpty() ? key : key + "=" + (isSecret(key) ? Digests.hash(value) : value);
    }

    /** Reads what is there, since each member is first tried alone; {@link #check} finds what is missing. */
    static Object read(Object given) {
        Map<String, Object> members = members(given, "domain", "descriptor", "replaces");
        return new EnvoyMatch(
                text(members.get("domain")),
                list(members.get("descriptor")).stream().map(EnvoyMatch::entry).toList(),
                list(members.get("replaces")).stream().map(EnvoyMatch::text).toList());
    }

    static void check(ResolvedRule rule) {
        EnvoyMatch match = of(rule);
        String fault = match == null ? null : match.fault(rule);
        if (fault != null) {
            throw rule.problem(Field.ENVOY, fault);
        }
    }

    private @Nullable String fault(ResolvedRule rule) {
        if (domain.isEmpty() || descriptor.isEmpty()) {
            return "needs a domain, and a descriptor with at least one entry";
        }
        if (!rule.hasRate() || rule.count() == Count.FAILURES || rule.costFunction() != null) {
            return "the rule needs to see a request or its end, and Envoy tells neither";
        }
        if (replaces.contains(rule.name())) {
            return "a rule cannot replace itself";
        }
        List<String> all = descriptor.stream()
                .map(Criterion::dimension)
                .filter(name -> !name.isEmpty())
                .toList();
        Set<String> given = all.stream().collect(Collectors.toSet());
        for (String name : rule.by()) {
            if (!given.contains(name) && !name.equals(By.REGION)) {
                return "the rule is by " + name + ", so an entry needs as: " + name;
            }
        }
        for (String name : given) {
            if (!rule.by().contains(name) && !name.equals(By.IP) && !name.equals(By.PLAN)) {
                return "an entry has as: " + name + ", but the rule is by " + rule.by();
            }
        }
        return given.size() < all.size() ? "two entries have the same 'as'" : null;
    }

    private static Criterion entry(Object given) {
        Map<String, Object> members = members(given, "key", "value", "as");
        String key = text(members.get("key"));
        String dimension = text(members.get("as"));
        if (key.isEmpty()) {
            throw new ConfigException("each entry of a descriptor needs a key");
        }
        return new Criterion(
                key, text(members.get("value")), dimension.isEmpty() ? "" : Dimensions.normalise(dimension));
    }

    private static Map<String, Object> members(Object given, String... words) {
        if (!(given instanceof Map<?, ?> mapping)) {
            throw new ConfigException("expected '" + String.join(":', '", words) + ":' under it");
        }
        Map<String, Object> members = new HashMap<>();
        mapping.forEach((word, value) -> members.put(Words.oneOf(word.toString(), List.of(words), "field"), value));
        return members;
    }

    private static List<?> list(@Nullable Object given) {
        return given instanceof List<?> list ? list : given == null || given.equals("") ? List.of() : List.of(given);
    }

    private static String text(@Nullable Object given) {
        if (Objects.requireNonNullElse(given, "") instanceof String text) {
            return text;
        }
        throw new ConfigException("expected one value, but found a list or 'name: value'");
    }

    @Override
    public String toString() {
        return equals(NONE) ? "off" : domain + " " + descriptor + (replaces.isEmpty() ? "" : " replaces " + replaces);
    }
}
