package dev.headgate.rule;

import dev.headgate.annotations.By;
import dev.headgate.internal.rule.Conditions;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * What a request must be like, for {@code when} and {@code unless}; or its answer, for {@code failureWhen}. Each term
 * must hold, with any one of its values. In a host, a header, a query or a location, {@code *} stands for any text.
 *
 * <pre>{@code Condition.any().methods("POST").header("User-Agent", "Monitor/*")}</pre>
 *
 * @param terms the values by the word that YAML has for them, or by {@code header:N} and {@code query:N}
 */
public record Condition(Map<String, List<String>> terms) {
    /** Starts a condition. */
    public static Condition any() {
        return new Condition(Map.of());
    }

    public Condition paths(String... patterns) {
        return and("paths", patterns);
    }

    public Condition methods(String... methods) {
        return and("methods", methods);
    }

    public Condition hosts(String... hosts) {
        return and("hosts", hosts);
    }

    public Condition ranges(String... ranges) {
        return and("ranges", ranges);
    }

    public Condition roles(String... roles) {
        return and("roles", roles);
    }

    public Condition authenticated(boolean signedIn) {
        return and("authenticated", String.valueOf(signedIn));
    }

    public Condition header(String name, String... values) {
        return and(By.HEADER + name, values);
    }

    public Condition query(String name, String... values) {
        return and(By.QUERY + name, values);
    }

    public Condition statuses(int... statuses) {
        return and("statuses", IntStream.of(statuses).mapToObj(String::valueOf).toArray(String[]::new));
    }

    public Condition location(String... locations) {
        return and("location", locations);
    }

    private Condition and(String term, String... values) {
        Map<String, List<String>> more = new TreeMap<>(terms);
        more.put(term, List.of(values));
        return new Condition(Collections.unmodifiableMap(more));
    }

    /** With a hash in place of each secret. */
    @Override
    public String toString() {
        return Conditions.show(this);
    }
}
