package dev.headgate.internal.rule;

import dev.headgate.annotations.By;
import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.PathPattern;
import dev.headgate.internal.syntax.Scalars;
import dev.headgate.internal.syntax.SyntaxException;
import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.window.Digests;
import dev.headgate.rule.Condition;
import dev.headgate.rule.ConfigException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads conditions, as YAML, annotations and the builder give them, into one form. */
public final class Conditions {
    public static final String PATHS = "paths";
    public static final String METHODS = "methods";
    public static final String HOSTS = "hosts";
    public static final String RANGES = "ranges";
    public static final String ROLES = "roles";
    public static final String AUTHENTICATED = "authenticated";
    public static final String STATUSES = "statuses";
    public static final String LOCATION = "location";

    static final List<String> OF_REQUESTS =
            List.of(PATHS, METHODS, HOSTS, RANGES, ROLES, AUTHENTICATED, "headers", "query");
    static final List<String> OF_ANSWERS = List.of(STATUSES, LOCATION);

    private static final Pattern HOST = Pattern.compile("[a-z0-9_*.-]{1,253}|\\[[0-9a-f:.]+]");
    private static final Pattern ROLE = Pattern.compile("[^*]+");
    private static final Pattern STATUS = Pattern.compile("[1-5](\\d\\d|\\d?\\*)");

    private Conditions() {}

    /** Reads one condition or a list of them, whose terms must be among these words. */
    static List<Condition> read(Object given, List<String> words) {
        return listOf(given).stream().map(one -> readOne(one, words)).distinct().toList();
    }

    private static Condition readOne(Object given, List<String> words) {
        if (!((given instanceof Condition built ? built.terms() : given) instanceof Map<?, ?> written)
                || written.isEmpty()) {
            throw new ConfigException("expected one of " + String.join(", ", words) + ", each with its values");
        }
        Map<String, List<String>> terms = new TreeMap<>();
        written.forEach((key, value) -> {
            String[] typed = key.toString().split(":", 2);
            boolean named = given instanceof Condition && typed.length == 2;
            String word = Words.oneOf(named && typed[0].equals("header") ? "headers" : typed[0], words, "condition");
            try {
                if (word.equals("headers") || word.equals("query")) {
                    addNamed(
                            word.equals("query") ? By.QUERY : By.HEADER,
                            named ? Map.of(typed[1], value) : value,
                            terms);
                } else if (terms.put(word, values(word, value)) != null) {
                    throw new ConfigException("is given twice");
                }
            } catch (SyntaxException | ConfigException e) {
                throw new ConfigException(word + ": " + e.getMessage(), e.getCause());
            }
        });
        return new Condition(Collections.unmodifiableMap(terms));
    }

    /** Takes names with their values: as a mapping, or as texts like {@code Name: value} and {@code name=value}. */
    private static void addNamed(String source, Object given, Map<String, List<String>> terms) {
        String separator = source.equals(By.QUERY) ? "=" : ":";
        BiConsumer<Object, Object> add = (name, values) -> terms.merge(
                Dimensions.normalise(source + name),
                values(source, values),
                (a, b) -> Stream.concat(a.stream(), b.stream()).toList());
        for (Object item : listOf(given)) {
            if (item instanceof Map<?, ?> named && !named.isEmpty()) {
                named.forEach(add);
            } else if (item instanceof String text && text.contains(separator)) {
                add.accept(text.split(separator, 2)[0], text.split(separator, 2)[1]);
            } else {
                throw new ConfigException(
                        "expected names with their values, as in {X-Client: \"app/*\"}; \"*\" is any value");
            }
        }
    }

    private static List<String> values(String word, Object given) {
        boolean commas = List.of(METHODS, HOSTS, RANGES, STATUSES).contains(word);
        List<String> values = new ArrayList<>();
        for (Object item : listOf(given)) {
            if (item instanceof Map
                    || item instanceof List
                    || Words.trim(item.toString()).isEmpty()) {
                throw new ConfigException("expected a value, or a list of them");
            }
            Stream.of(item.toString().split(",", commas ? -1 : 1))
                    .forEach(text -> values.add(value(word, Words.trim(text))));
        }
        return values.stream().distinct().toList();
    }

    private static String value(String word, String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        return switch (word) {
            case PATHS -> PathPattern.parse(text).toString();
            case METHODS -> Field.method(text);
            case ROLES -> require(ROLE, text, "the name of one role");
            case RANGES -> AddressRanges.check(text);
            case AUTHENTICATED -> String.valueOf(Scalars.flag(text));
            case HOSTS ->
                require(
                        HOST,
                        lower.replaceFirst("\\.$", ""),
                        "a host name in ASCII, without scheme or port, such as \"*.example.com\"");
            case STATUSES -> require(STATUS, lower.replaceFirst("x+$", "*"), "a status, such as 401 or 4xx");
            default -> text;
        };
    }

    private static String require(Pattern form, String text, String what) {
        if (!form.matcher(text).matches()) {
            throw new ConfigException(Words.quote(text) + " is not " + what);
        }
        return text;
    }

    private static List<?> listOf(Object given) {
        if (given instanceof List<?> list && list.isEmpty()) {
            throw new ConfigException("is an empty list, which nothing would meet; give a value, or remove it");
        }
        return given instanceof List<?> list ? list : List.of(given);
    }

    /** Returns the value, or its hash if it is a secret. A pattern with a wildcard is none. */
    public static String concealed(String term, String value) {
        return Dimensions.isSecret(term) && !value.contains("*") && !Digests.isHash(value)
                ? Digests.hash(value)
                : value;
    }

    public static String show(Condition condition) {
        return condition.terms().entrySet().stream()
                .map(term -> term.getKey() + " "
                        + term.getValue().stream()
                                .map(value -> concealed(term.getKey(), value))
                                .collect(Collectors.joining(" or ")))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
