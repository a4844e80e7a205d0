package dev.headgate.rule;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Mode;
import dev.headgate.annotations.OnFailure;
import dev.headgate.annotations.Scope;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.Durations;
import dev.headgate.internal.syntax.PathPattern;
import dev.headgate.internal.syntax.Scalars;
import dev.headgate.internal.syntax.Words;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The fields of a rule, and how each reads its value, whether that came from an annotation, YAML or the builder. */
public enum Field {
    NAME("name", Shape.TEXT),
    LIMIT("limit", Shape.TEXT),
    PER("per", Shape.TEXT),
    BY("by", Shape.LIST),
    WHEN_MISSING("whenMissing", Shape.TEXT),
    FOLD("fold", Shape.TEXT),
    ALGORITHM("algorithm", Shape.TEXT),
    BURST("burst", Shape.TEXT),
    PACE("pace", Shape.TEXT),
    SCOPE("scope", Shape.TEXT),
    TOLERANCE("tolerance", Shape.TEXT),
    CONSISTENCY("consistency", Shape.TEXT),
    ON_FAILURE("onFailure", Shape.TEXT),
    COST("cost", Shape.TEXT),
    COUNT("count", Shape.TEXT),
    QUEUE("queue", Shape.TEXT),
    BAN("ban", Shape.TEXT),
    FALLBACK("fallback", Shape.TEXT),
    MODE("mode", Shape.TEXT),
    KEY_LIMITS("overrides.keys", Shape.MAP),
    PLAN_LIMITS("overrides.plans", Shape.MAP),
    EXEMPT_KEYS("exempt.keys", Shape.LIST),
    EXEMPT_RANGES("exempt.ranges", Shape.LIST),
    PATHS("paths", Shape.LIST),
    METHODS("methods", Shape.LIST);

    /** Whether a field takes one value, a list, or a map from names to limits. */
    public enum Shape {
        TEXT,
        LIST,
        MAP
    }

    /** The value of an optional field that is switched off, which lets a file undo what an annotation set. */
    static final Object OFF = new Object();

    private static final Pattern OFF_WORDS = Pattern.compile("(?i)off|none|false|no");
    private static final Pattern FUNCTION = Pattern.compile("[A-Za-z_][\\w.-]{0,99}");
    private static final List<String> HTTP_METHODS = List.of(
            "GET",
            "HEAD",
            "POST",
            "PUT",
            "PATCH",
            "DELETE",
            "OPTIONS",
            "TRACE",
            "CONNECT",
            "QUERY",
            "PROPFIND",
            "PROPPATCH",
            "MKCOL",
            "COPY",
            "MOVE",
            "LOCK",
            "UNLOCK",
            "REPORT",
            "SEARCH",
            "PURGE");

    private final String word;
    private final Shape shape;

    Field(String word, Shape shape) {
        this.word = word;
        this.shape = shape;
    }

    /** The field as YAML spells it; a dot marks nesting. */
    public String word() {
        return word;
    }

    public Shape shape() {
        return shape;
    }

    /** Turns text, or a value that already has its type, into the one form that rules are compared in. */
    Object read(Object given) {
        String text = shape == Shape.TEXT ? Words.trim(given.toString()) : "";
        boolean off = OFF_WORDS.matcher(text).matches();
        return switch (this) {
            case NAME -> text;
            case LIMIT -> Scalars.wholeNumber(text);
            case PER -> duration(given);
            case BY -> each(given, Dimensions::normalise);
            case WHEN_MISSING -> Words.constant(text, WhenMissing.class);
            case FOLD -> Scalars.flag(text);
            case ALGORITHM -> Words.constant(text, Algorithm.class);
            case BURST -> off ? OFF : Scalars.wholeNumber(text);
            case PACE, QUEUE, BAN -> off || duration(given).isZero() ? OFF : duration(given);
            case SCOPE -> Words.constant(text, Scope.class);
            case TOLERANCE -> given instanceof Double ? given : Scalars.fraction(text);
            case CONSISTENCY -> Words.constant(text, Consistency.class);
            case ON_FAILURE -> Words.constant(text, OnFailure.class);
            case COST -> FUNCTION.matcher(text).matches() ? text : Scalars.wholeNumber(text);
            case COUNT -> Words.constant(text, Count.class);
            case FALLBACK -> off ? OFF : text;
            case MODE -> Words.constant(text, Mode.class);
            case KEY_LIMITS, PLAN_LIMITS -> limits((Map<?, ?>) given);
            case EXEMPT_KEYS -> each(given, Words::trim);
            case EXEMPT_RANGES -> each(given, AddressRanges::check);
            case PATHS -> each(given, path -> PathPattern.parse(path).toString());
            case METHODS -> each(given, method -> Words.oneOf(method.toUpperCase(Locale.ROOT), HTTP_METHODS, "method"));
        };
    }

    private static Duration duration(Object given) {
        return given instanceof Duration duration ? Durations.check(duration) : Durations.parse(given.toString());
    }

    private static List<String> each(Object given, UnaryOperator<String> read) {
        return ((List<?>) given)
                .stream().map(Object::toString).map(read).distinct().toList();
    }

    private static Map<String, Long> limits(Map<?, ?> given) {
        Map<String, Long> limits = new LinkedHashMap<>();
        given.forEach((key, limit) -> {
            if (limits.put(Words.trim(key.toString()), Scalars.wholeNumber(limit.toString())) != null) {
                throw new ConfigException(Words.quote(key.toString()) + " is given twice");
            }
        });
        return Collections.unmodifiableMap(limits);
    }
}
