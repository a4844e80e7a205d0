package dev.headgate.http;

import java.util.List;
import java.util.stream.Stream;

/** A servlet or resource method, with the rules that its annotations declare. Made once, by {@link HttpLimiter}. */
public final class Endpoint {
    private final String name;
    private final boolean specific;
    private final List<String> ruleNames;
    private final Endpoint forPreflight;

    /** @param specific false if many operations hide behind the name, so that the path must tell them apart */
    Endpoint(String name, boolean specific, List<String> classRules, List<String> methodRules) {
        this.name = name;
        this.specific = specific;
        this.ruleNames =
                Stream.concat(classRules.stream(), methodRules.stream()).toList();
        this.forPreflight = classRules.isEmpty() ? this : new Endpoint(name, specific, List.of(), methodRules);
    }

    public String name() {
        return name;
    }

    public boolean hasRules() {
        return !ruleNames.isEmpty();
    }

    boolean specific() {
        return specific;
    }

    List<String> ruleNames() {
        return ruleNames;
    }

    /** A CORS preflight is charged only to rules on the very method that answers it. */
    Endpoint forPreflight() {
        return forPreflight;
    }
}
