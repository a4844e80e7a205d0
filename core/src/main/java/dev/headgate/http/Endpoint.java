package dev.headgate.http;

import dev.headgate.annotations.Priority;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A servlet or resource method, with the rules that its annotations declare. Made once, by {@link HttpLimiter}. */
public final class Endpoint {
    private final String name;
    private final boolean specific;
    private final List<String> ruleNames;
    private final Endpoint forPreflight;
    private final Map<String, Priority> classes;

    /** For {@link HttpLimiter}, and for an endpoint with no rules.
     *
     * @param specific false if many operations hide behind the name, so that the path must tell them apart */
    public Endpoint(String name, boolean specific, List<String> sharedRules, List<String> ownRules) {
        this(name, specific, sharedRules, ownRules, Map.of());
    }

    /** For {@link HttpLimiter}: with the class that annotations give its requests, by the rule's name. */
    public Endpoint(
            String name,
            boolean specific,
            List<String> sharedRules,
            List<String> ownRules,
            Map<String, Priority> classes) {
        this.classes = Map.copyOf(classes);
        this.name = name;
        this.specific = specific;
        this.ruleNames = Stream.concat(sharedRules.stream(), ownRules.stream()).toList();
        this.forPreflight = sharedRules.isEmpty() ? this : new Endpoint(name, specific, List.of(), ownRules, classes);
    }

    public String name() {
        return name;
    }

    public boolean specific() {
        return specific;
    }

    public List<String> ruleNames() {
        return ruleNames;
    }

    /** The class that an annotation gives its requests under the rule of such a name, if one does. */
    public @Nullable Priority priorityUnder(Predicate<String> ruleName) {
        return classes.keySet().stream()
                .filter(ruleName)
                .findFirst()
                .map(classes::get)
                .orElse(null);
    }

    /** A CORS preflight is charged only to rules on the very method that answers it. */
    public Endpoint forPreflight() {
        return forPreflight;
    }
}
