package dev.headgate.internal.rule;

import dev.headgate.annotations.RateLimit;
import dev.headgate.internal.syntax.Words;
import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a {@link RateLimit} into the rule model. An element left at its default counts as not given. */
final class Annotations {

    private static final Map<String, Method> ELEMENTS = Arrays.stream(RateLimit.class.getDeclaredMethods())
            .collect(Collectors.toMap(Method::getName, element -> element));

    private RuleSpec spec;

    private Annotations(String endpoint) {
        spec = RuleSpec.at("@RateLimit on " + endpoint);
    }

    static RuleSpec read(RateLimit annotation, String endpoint) {
        var reader = new Annotations(endpoint);
        for (Field field : Field.values()) {
            Method element = ELEMENTS.get(field.word());
            if (element != null) {
                reader.read(field, valueOf(element, annotation), element.getDefaultValue());
            }
        }
        reader.others(annotation);
        reader.overrides(annotation.overrides());
        return RuleNames.named(reader.spec, endpoint);
    }

    /** Whether the spec only points to a rule that is defined elsewhere. */
    static boolean isReference(RuleSpec spec) {
        return spec.given().equals(Set.of(Field.NAME));
    }

    /** A nested annotation as YAML would give it: the elements that have a value, by name. */
    private static Object plain(Object value) {
        if (value.getClass().isArray()) {
            return IntStream.range(0, Array.getLength(value))
                    .mapToObj(i -> plain(Array.get(value, i)))
                    .toList();
        }
        if (!(value instanceof Annotation nested)) {
            return value;
        }
        Map<String, Object> members = new TreeMap<>();
        Stream.of(nested.annotationType().getDeclaredMethods())
                .forEach(element -> members.put(element.getName(), plain(valueOf(element, nested))));
        members.values().removeIf(List.of()::equals);
        return members;
    }

    private static Object valueOf(Method element, Annotation annotation) {
        try {
            return element.invoke(annotation);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read " + element, e);
        }
    }

    private void read(Field field, Object value, Object unset) {
        if (!(value instanceof Object[] several)) {
            set(field, value, unset);
        } else if (field.shape() != Field.Shape.TEXT) {
            set(field, plain(several), List.of());
        } else if (several.length > 1) {
            throw spec.problem(field, "takes one value");
        } else if (several.length == 1) {
            spec = spec.with(field, several[0]);
        }
    }

    /** The elements that are not named like their fields. */
    private void others(RateLimit rule) {
        set(Field.EXEMPT_KEYS, List.of(rule.exempt().keys()), List.of());
        set(Field.EXEMPT_RANGES, List.of(rule.exempt().ranges()), List.of());
        if (spec.has(Field.COST) && !rule.costFunction().isEmpty()) {
            throw spec.problem(Field.COST, "give cost or costFunction, not both");
        }
        set(Field.COST, rule.costFunction(), "");
        if (rule.priorityClass().length > 1) {
            throw spec.problem(Field.PRIORITY, "priorityClass takes one value");
        }
    }

    private void overrides(RateLimit.For[] overrides) {
        Map<String, Long> keys = new LinkedHashMap<>();
        Map<String, Long> plans = new LinkedHashMap<>();
        for (RateLimit.For override : overrides) {
            boolean byKey = !override.key().isEmpty();
            Field field = byKey ? Field.KEY_LIMITS : Field.PLAN_LIMITS;
            if (byKey != override.plan().isEmpty()) {
                throw spec.problem(field, "each @For needs either a key or a plan");
            }
            String name = override.key() + override.plan();
            if ((byKey ? keys : plans).put(name, override.limit()) != null) {
                throw spec.problem(field, Words.quote(name) + " is given twice");
            }
        }
        set(Field.KEY_LIMITS, keys, Map.of());
        set(Field.PLAN_LIMITS, plans, Map.of());
    }

    private void set(Field field, Object value, Object unset) {
        if (!value.equals(unset)) {
            spec = spec.with(field, value);
        }
    }
}
