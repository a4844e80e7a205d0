package dev.headgate.http;

import java.util.List;
import java.util.stream.Stream;

/** A servlet or resource method, with the rules that its annotations declare. Made once, by {@link HttpLimiter}. */
public final class Endpoint {
    private final String name;
    private final boolean specific;
    private final List<String> ruleNames;
    private final Endpoint forPreflight;

    /** For {@link HttpLimiter}, and for an endpoint with no rules.
     *
     * @param specific false if many operations hide behind the name, so that the path must tell them apart */
    public Endpoint(String name, boolean specific, List<String> sharedRules, List<String> ownRules) {
        this.name = name;
        this.specific = specific;
        this.ruleNames = Stream.concat(sharedRules.stream(), ownRules.stream()).toList();
        this.forPreflight = sharedRules.isEmpty() ? this : new Endpoint(name, specific, List.of(), ownRules);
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

    /** A CORS preflight is charged only to rules on the very method that answers it. */
    public Endpoint forPreflight() {
        return forPreflight;
    }
}
