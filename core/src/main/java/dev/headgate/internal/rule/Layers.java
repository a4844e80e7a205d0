package dev.headgate.internal.rule;

import dev.headgate.rule.Condition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
            RuleSpec spec = given.has(Field.NAME) ? given : RuleNames.named(given, endpointOf(given));
            RuleSpec earlier = byName.putIfAbsent(spec.name(), spec);
            if (earlier != null) {
                throw spec.problem(Field.NAME, "is already used at " + earlier.place() + "; give each rule its own");
            }
        }
        return layer == LayeredRules.Layer.FILE ? new Layers(byName, live) : new Layers(file, byName);
    }

    Layers withoutLive(String name) {
        Map<String, RuleSpec> rest = new LinkedHashMap<>(live);
        rest.remove(name);
        return new Layers(file, rest);
    }

    /** What both layers together say of one name. */
    @Nullable
    RuleSpec named(String name) {
        RuleSpec under = file.get(name);
        RuleSpec over = live.get(name);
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
