package dev.headgate.internal.rule;

import static dev.headgate.internal.rule.Field.Shape.LIST;
import static dev.headgate.internal.rule.Field.Shape.MAP;
import static dev.headgate.internal.rule.Field.Shape.MAPPINGS;
import static dev.headgate.internal.rule.Field.Shape.TEXT;
import static dev.headgate.internal.rule.Field.Shape.WORDS;
import static dev.headgate.internal.rule.Field.Split.APART;
import static dev.headgate.internal.rule.Field.Split.FREELY;
import static dev.headgate.internal.rule.Field.Split.NEVER;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.CalendarUnit;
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
import dev.headgate.internal.syntax.Percents;
import dev.headgate.internal.syntax.Scalars;
import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.syntax.Zones;
import dev.headgate.rule.ConfigException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * All that there is to know of each field of a rule. YAML, annotations, messages, diffs and canaries follow from this
 * list. A new field also needs its element in {@code RateLimit}, a setter in the builder and an accessor in the rule.
 */
@SuppressWarnings("ImmutableEnumChecker") // the readers are pure, and the defaults immutable
public enum Field {
    NAME("name", TEXT, FREELY, "unnamed", "name", text(name -> name)),
    LIMIT("limit", TEXT, FREELY, 0L, "amount", text(Scalars::wholeNumber)),
    PER("per", TEXT, FREELY, Duration.ofMinutes(10), "window", Field::duration),
    CALENDAR("calendar", TEXT, FREELY, Off.OFF, null, optional(text(unit -> Words.constant(unit, CalendarUnit.class)))),
    ZONE("zone", TEXT, APART, ZoneId.of("UTC"), null, optional(text(Zones::parse))),
    ANCHOR("anchor", TEXT, APART, Off.OFF, "function", optional(text(name -> name))),
    LIMIT_FROM("limitFrom", TEXT, FREELY, Off.OFF, "function", optional(text(name -> name))),
    BY("by", WORDS, NEVER, List.of(), "dimensions", each(Dimensions::normalise)),
    WHEN_MISSING("whenMissing", NEVER, WhenMissing.IP),
    FOLD("fold", TEXT, NEVER, false, null, text(Scalars::flag)),
    ALGORITHM("algorithm", FREELY, Algorithm.SLIDING_WINDOW),
    BURST("burst", TEXT, FREELY, Off.OFF, "amount", optional(text(Scalars::wholeNumber))),
    PACE("pace", TEXT, FREELY, Duration.ZERO, null, optional(Field::duration)),
    SCOPE("scope", FREELY, Scope.GLOBAL),
    TOLERANCE("tolerance", TEXT, APART, 0.05, "fraction", Field::fraction),
    CONSISTENCY("consistency", APART, Consistency.LOCAL_FIRST),
    ON_FAILURE("onFailure", APART, OnFailure.LOCAL),
    COST("cost", TEXT, FREELY, 1L, "amount", text(Field::cost)),
    COUNT("count", FREELY, Count.ALL),
    FAILURE_WHEN("failureWhen", MAPPINGS, FREELY, List.of(), null, conditions(Conditions.OF_ANSWERS)),
    RESET_ON_SUCCESS("resetOnSuccess", TEXT, FREELY, false, null, text(Scalars::flag)),
    QUEUE("queue", TEXT, FREELY, Duration.ZERO, null, optional(Field::duration)),
    PRIORITY("priority", MAPPINGS, NEVER, Map.of(), null, optional(Priorities::read)),
    FAIR_BY("fairBy", WORDS, NEVER, List.of(), "dimensions", optional(each(Dimensions::normalise))),
    BAN("ban", WORDS, FREELY, Duration.ZERO, null, optional(Field::bans)),
    THRESHOLDS("thresholds", WORDS, APART, List.of(), null, optional(given -> Percents.inOrder((List<?>) given))),
    REPLY("reply", MAPPINGS, FREELY, Map.of(), "reply", optional(Field::reply)),
    FALLBACK("fallback", TEXT, FREELY, Off.OFF, "function", optional(text(name -> name))),
    MODE("mode", FREELY, Mode.ENFORCE),
    KEY_LIMITS("overrides.keys", MAP, FREELY, Map.of(), "limits", Field::limits),
    PLAN_LIMITS("overrides.plans", MAP, FREELY, Map.of(), "limits", Field::limits),
    EXEMPT_KEYS("exempt.keys", LIST, FREELY, List.of(), "keys", each(Words::trim)),
    EXEMPT_RANGES("exempt.ranges", WORDS, FREELY, List.of(), null, each(AddressRanges::check)),
    ENVOY("envoy", MAPPINGS, NEVER, EnvoyMatch.NONE, null, optional(EnvoyMatch::read)),
    PATHS(
            "paths",
            LIST,
            NEVER,
            List.of(),
            null,
            each(path -> PathPattern.parse(path).toString())),
    METHODS("methods", WORDS, NEVER, List.of(), null, each(Field::method)),
    WHEN("when", MAPPINGS, NEVER, List.of(), null, conditions(Conditions.OF_REQUESTS)),
    UNLESS("unless", MAPPINGS, NEVER, List.of(), null, conditions(Conditions.OF_REQUESTS));

    /** What a field takes: one value, a list, a list without commas in its items, limits by name, or mappings. */
    public enum Shape {
        TEXT,
        LIST,
        WORDS,
        MAP,
        MAPPINGS
    }

    /** Whether a canary may differ from the rest in a field. */
    enum Split {
        FREELY,
        /** The field belongs to the counters, so only if the two do not share theirs. */
        APART,
        /** The two would not agree on which key a request has. */
        NEVER
    }

    /** The value of an optional field that is switched off, which lets a file undo what an annotation set. */
    enum Off {
        OFF
    }

    private static final int MOST_BANS = 10;
    private static final Pattern MEDIA_TYPE = Pattern.compile("[\\w.+-]{1,99}/[\\w.+-]{1,99}( *;[ -~]{1,99})?");
    private static final Pattern OFF_WORDS = Pattern.compile("(?i)off|none|false|no");
    private static final Pattern FUNCTION = Pattern.compile("[A-Za-z_][\\w.-]{0,99}");
    private static final List<String> HTTP_METHODS =
            List.of(("GET HEAD POST PUT PATCH DELETE OPTIONS TRACE CONNECT QUERY"
                            + " PROPFIND PROPPATCH MKCOL COPY MOVE LOCK UNLOCK REPORT SEARCH PURGE")
                    .split(" "));

    final Split split;
    final Object otherwise;

    /** The member of {@link Ranges} that bounds the value. */
    final @Nullable String range;

    /** Turns text, or a value that already has its type, into the one form that rules are compared in. */
    final UnaryOperator<Object> reader;

    private final String word;
    private final Shape shape;

    Field(
            String word,
            Shape shape,
            Split split,
            Object otherwise,
            @Nullable String range,
            UnaryOperator<Object> reader) {
        this.word = word;
        this.shape = shape;
        this.split = split;
        this.otherwise = otherwise;
        this.range = range;
        this.reader = reader;
    }

    <E extends Enum<E>> Field(String word, Split split, E otherwise) {
        this(word, TEXT, split, otherwise, null, text(typed -> Words.constant(typed, otherwise.getDeclaringClass())));
    }

    /** The field as YAML spells it; a dot marks nesting. */
    public String word() {
        return word;
    }

    public Shape shape() {
        return shape;
    }

    private static UnaryOperator<Object> text(Function<String, Object> read) {
        return given -> read.apply(Words.trim(given.toString()));
    }

    private static UnaryOperator<Object> optional(UnaryOperator<Object> read) {
        return given -> {
            Object word = given instanceof List<?> list && list.size() == 1 ? list.get(0) : given;
            Object value = OFF_WORDS.matcher(Words.trim(word.toString())).matches() ? Off.OFF : read.apply(given);
            return value.equals(Duration.ZERO) ? Off.OFF : value;
        };
    }

    private static UnaryOperator<Object> each(UnaryOperator<String> read) {
        return given -> ((List<?>) given)
                .stream().map(Object::toString).map(read).distinct().toList();
    }

    private static Object duration(Object given) {
        return given instanceof Duration duration ? Durations.check(duration) : Durations.parse(given.toString());
    }

    private static UnaryOperator<Object> conditions(List<String> words) {
        return optional(given -> Conditions.read(given, words));
    }

    /** One length, or a list of those that grow. */
    private static Object bans(Object given) {
        List<Duration> steps = new ArrayList<>();
        for (Object item : given instanceof List<?> list ? list : List.of(given)) {
            for (Object step : item instanceof String text ? text.split(",(?!\\d{3})", -1) : new Object[] {item}) {
                steps.add(
                        OFF_WORDS.matcher(Words.trim(step.toString())).matches()
                                ? Duration.ZERO
                                : (Duration) duration(step));
            }
        }
        if (steps.isEmpty()
                || steps.size() > MOST_BANS
                || (steps.size() > 1
                        && (steps.contains(Duration.ZERO)
                                || !steps.equals(steps.stream().sorted().toList())))) {
            throw new ConfigException("takes a duration, or up to " + MOST_BANS
                    + " from the shortest to the longest, such as [1m, 15m, 1d]");
        }
        return steps.size() == 1 ? steps.get(0) : List.copyOf(steps);
    }

    private static Object reply(Object given) {
        Object one = given instanceof List<?> list && list.size() == 1 ? list.get(0) : given;
        Map<String, String> reply = new TreeMap<>(Map.of("contentType", "text/plain"));
        if (!(one instanceof Map<?, ?> members) || !members.values().stream().allMatch(String.class::isInstance)) {
            throw new ConfigException(
                    "expected 'contentType:' and 'body:' under it, each with a text; put quotes around JSON");
        }
        members.forEach((word, text) ->
                reply.put(Words.oneOf(word.toString(), List.of("contentType", "body"), "field"), (String) text));
        if (!MEDIA_TYPE.matcher(String.valueOf(reply.get("contentType"))).matches()) {
            throw new ConfigException("contentType: is not a media type, such as text/plain or application/json");
        }
        return Collections.unmodifiableMap(reply);
    }

    private static Object fraction(Object given) {
        return given instanceof Double ? given : Scalars.fraction(given.toString());
    }

    private static Object cost(String text) {
        return FUNCTION.matcher(text).matches() ? text : Scalars.wholeNumber(text);
    }

    static String method(String text) {
        return Words.oneOf(text.toUpperCase(Locale.ROOT), HTTP_METHODS, "method");
    }

    private static Object limits(Object given) {
        Map<String, Long> limits = new LinkedHashMap<>();
        ((Map<?, ?>) given).forEach((key, limit) -> {
            if (limits.put(Words.trim(key.toString()), Scalars.wholeNumber(limit.toString())) != null) {
                throw new ConfigException(Words.quote(key.toString()) + " is given twice");
            }
        });
        return Collections.unmodifiableMap(limits);
    }
}
