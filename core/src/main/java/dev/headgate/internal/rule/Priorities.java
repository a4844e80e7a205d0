package dev.headgate.internal.rule;

import dev.headgate.annotations.Priority;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Condition;
import dev.headgate.rule.ConfigException;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads {@code priority}, as YAML, annotations and the builder give it, into the conditions of each marked class. */
final class Priorities {
    private static final Pattern ON_WORDS = Pattern.compile("(?i)on|true|yes");

    private Priorities() {}

    /** The result has both marked classes, so that it is not empty where only endpoints and callers name them. */
    static Object read(Object given) {
        Object one = given instanceof List<?> list && list.size() == 1 ? list.get(0) : given;
        Map<Priority, List<Condition>> classes =
                new EnumMap<>(Map.of(Priority.CRITICAL, List.<Condition>of(), Priority.LOW, List.of()));
        if (one instanceof Map<?, ?> written) {
            written.forEach((name, conditions) -> {
                String word = Words.oneOf(name.toString(), List.of("critical", "low"), "class");
                boolean unmarked = name instanceof Priority && List.of().equals(conditions);
                try {
                    classes.put(
                            Words.constant(word, Priority.class),
                            unmarked ? List.of() : Conditions.read(conditions, Conditions.OF_REQUESTS));
                } catch (ConfigException e) {
                    throw new ConfigException(word + ": " + e.getMessage(), e.getCause());
                }
            });
        } else if (!ON_WORDS.matcher(Words.trim(one.toString())).matches()) {
            throw new ConfigException("expected 'critical:' or 'low:' under it, each with its conditions;"
                    + " or on, if endpoints and callers name their class");
        }
        return Collections.unmodifiableMap(classes);
    }

    static String show(Map<Priority, List<Condition>> classes) {
        String marked = classes.entrySet().stream()
                .filter(entry -> !entry.getValue().isEmpty())
                .map(entry -> Words.of(entry.getKey()) + " "
                        + entry.getValue().stream().map(Conditions::show).collect(Collectors.joining(" or ")))
                .collect(Collectors.joining(" and "));
        return classes.isEmpty() ? "off" : marked.isEmpty() ? "on" : marked;
    }
}
