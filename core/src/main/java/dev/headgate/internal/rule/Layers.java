package dev.headgate.internal.rule;

import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.rule.Condition;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that lie over those of the code, by name: the file's, and over them the live ones. */
record Layers(Map<String, RuleSpec> file, Map<String, RuleSpec> live) {
    static final Layers NONE = new Layers(Map.of(), Map.of());

    /** These layers with one replaced. Its rules get names, and their fields are checked. */
    Layers with(LayeredRules.Layer layer, List<RuleSpec> specs) {
        Map<String, RuleSpec> byName = new LinkedHashMap<>();
        for (RuleSpec given : specs) {
            RuleValidator.checkFields(given);
            RuleSpec spec = withName(given);
            RuleSpec earlier = byName.putIfAbsent(spec.name(), spec);
            if (earlier != null) {
                throw spec.problem(Field.NAME, "is already used at " + earlier.place() + "; give each rule its own");
            }
        }
        return layer == LayeredRules.Layer.FILE ? new Layers(byName, live) : new Layers(file, byName);
    }

    static RuleSpec withName(RuleSpec spec) {
        return spec.has(Field.NAME) ? spec : RuleNames.named(spec, endpointOf(spec));
    }

    Layers withoutLive(String name) {
        Map<String, RuleSpec> rest = new LinkedHashMap<>(live);
        rest.remove(name);
        return new Layers(file, rest);
    }

    /**
     * The rule that these layers make of what code has declared, if anything, under a name that one of them has.
     *
     * @param keyIdentity tells, for a rule, which spellings mean one key
     */
    ResolvedRule resolve(@Nullable RuleSpec code, String name, Function<Rule, UnaryOperator<String>> keyIdentity) {
        RuleSpec lower = laid(code, file.get(name));
        RuleSpec upper = live.get(name);
        RuleSpec spec = Objects.requireNonNull(laid(lower, upper));
        for (Field field : KeyedFields.FIELDS) {
            if (lower != null && upper != null && upper.merges(field) && lower.has(field)) {
                UnaryOperator<String> identity = switch (field) {
                    case PLAN_LIMITS -> plan -> plan;
                    case EXEMPT_RANGES -> AddressRanges::canonical;
                    default -> keyIdentity.apply(keysOf(spec));
                };
                spec = KeyedFields.merge(spec, field, lower, upper, identity);
            }
        }
        return ResolvedRule.of(spec);
    }

    /** A rule that makes its keys as this spec does, which may not be valid before its entries are merged. */
    private static Rule keysOf(RuleSpec spec) {
        return ResolvedRule.of(RuleSpec.at(spec.placeOf(Field.BY))
                .with(Field.LIMIT, 1)
                .with(Field.PER, "1s")
                .with(Field.BY, spec.get(Field.BY, List.of()))
                .with(Field.FOLD, spec.get(Field.FOLD, false)));
    }

    /** What both layers together say of one name, without merging any entries. */
    @Nullable
    RuleSpec named(String name) {
        return laid(file.get(name), live.get(name));
    }

    private static @Nullable RuleSpec laid(@Nullable RuleSpec under, @Nullable RuleSpec over) {
        return under == null ? over : over == null ? under : under.overriddenBy(over);
    }

    List<String> names() {
        return Stream.concat(file.keySet().stream(), live.keySet().stream())
                .distinct()
                .toList();
    }

    static boolean hasPaths(RuleSpec spec) {
        return !pathsOf(spec).isEmpty();
    }

    /** A rule without paths of its own has those of its {@code when}, if each alternative names some. */
    static List<String> pathsOf(RuleSpec spec) {
        List<String> own = spec.get(Field.PATHS, List.of());
        List<List<String>> named = spec.get(Field.WHEN, List.<Condition>of()).stream()
                .map(condition -> condition.terms().getOrDefault(Conditions.PATHS, List.of()))
                .toList();
        return !own.isEmpty() || named.contains(List.<String>of())
                ? own
                : named.stream().flatMap(List::stream).distinct().toList();
    }

    private static String endpointOf(RuleSpec spec) {
        if (!hasPaths(spec)) {
            throw spec.problem(Field.PATHS, "a rule needs paths, or a name by which code can use it");
        }
        List<String> parts = new ArrayList<>(spec.get(Field.METHODS, List.<String>of()));
        parts.addAll(pathsOf(spec));
        return String.join(" ", parts);
    }
}
