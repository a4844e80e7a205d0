package dev.headgate.internal.rule;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rules that lie over those of the code, by layer and name. Immutable. */
final class Layers {
    static final Layers NONE = new Layers(new EnumMap<>(LayeredRules.Layer.class));

    private final Map<LayeredRules.Layer, Map<String, RuleSpec>> layers;

    private Layers(Map<LayeredRules.Layer, Map<String, RuleSpec>> layers) {
        this.layers = layers;
    }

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
        Map<LayeredRules.Layer, Map<String, RuleSpec>> changed = new EnumMap<>(layers);
        changed.put(layer, byName);
        return new Layers(changed);
    }

    Layers without(LayeredRules.Layer layer, String name) {
        return with(
                layer,
                layers.getOrDefault(layer, Map.of()).values().stream()
                        .filter(spec -> !spec.name().equals(name))
                        .toList());
    }

    /** What all layers together say of one name. */
    @Nullable
    RuleSpec named(String name) {
        return layers.values().stream()
                .filter(layer -> layer.containsKey(name))
                .map(layer -> layer.get(name))
                .reduce(RuleSpec::overriddenBy)
                .orElse(null);
    }

    List<String> names() {
        return layers.values().stream()
                .flatMap(layer -> layer.keySet().stream())
                .distinct()
                .toList();
    }

    static boolean hasPaths(RuleSpec spec) {
        return !spec.get(Field.PATHS, List.of()).isEmpty();
    }

    private static String endpointOf(RuleSpec spec) {
        if (!hasPaths(spec)) {
            throw spec.problem(Field.PATHS, "a rule needs paths, or a name by which code can use it");
        }
        List<String> parts = new ArrayList<>(spec.get(Field.METHODS, List.<String>of()));
        parts.addAll(spec.get(Field.PATHS, List.<String>of()));
        return String.join(" ", parts);
    }
}
