package dev.headgate.internal.rule;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What YAML says of a field of {@code overrides} or {@code exempt}, beyond its value.
 *
 * @param places where each key, plan or range stands
 * @param off those that are switched off, and so are not in the value
 */
public record KeyedFields(Map<String, String> places, Set<String> off) {
    /** The fields that live rules change entry by entry. */
    public static final List<Field> FIELDS =
            List.of(Field.KEY_LIMITS, Field.PLAN_LIMITS, Field.EXEMPT_KEYS, Field.EXEMPT_RANGES);

    static final KeyedFields NONE = new KeyedFields(Map.of(), Set.of());

    /**
     * Returns {@code onto} with a field that has the upper spec's entries, and those of the lower that it does not name.
     *
     * @param identity gives all spellings of one entry the same text
     */
    static RuleSpec merge(RuleSpec onto, Field field, RuleSpec lower, RuleSpec upper, UnaryOperator<String> identity) {
        Set<String> named = upper.named(field).map(identity).collect(Collectors.toSet());
        Collection<String> kept = lower.keys(field).stream()
                .filter(key -> !named.contains(identity.apply(key)))
                .toList();
        Map<String, String> places = new HashMap<>(upper.entries(field).places);
        kept.forEach(key -> places.put(key, lower.placeOf(field, key)));
        Object value;
        if (field.shape() == Field.Shape.MAP) {
            Map<String, Long> below = lower.get(field, Map.of());
            Map<String, Long> limits = new LinkedHashMap<>(upper.get(field, Map.<String, Long>of()));
            kept.forEach(key -> limits.put(key, below.get(key)));
            value = Collections.unmodifiableMap(limits);
        } else {
            value = Stream.concat(kept.stream(), upper.keys(field).stream()).toList();
        }
        return onto.with(field, value, upper.placeOf(field)).withEntries(field, new KeyedFields(places, Set.of()));
    }
}
