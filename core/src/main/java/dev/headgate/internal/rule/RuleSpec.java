package dev.headgate.internal.rule;

import dev.headgate.internal.syntax.SyntaxException;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields that someone wrote for a rule, each with the place where it stands. It may be incomplete, since a spec
 * can override another; defaults come in only when it becomes a rule. Immutable.
 */
public final class RuleSpec {
    private record Given(Object value, String place, KeyedFields entries, boolean merges) {}

    private final String place;
    private final Map<Field, Given> fields;

    private RuleSpec(String place, Map<Field, Given> fields) {
        this.place = place;
        this.fields = fields;
    }

    /** A spec with no fields yet. The place, such as a file and a line, starts its error messages. */
    public static RuleSpec at(String place) {
        return new RuleSpec(place, new EnumMap<>(Field.class));
    }

    /**
     * Adds a field that stands at a place of its own.
     *
     * @param value text or a typed value, a list or a map, as the field's shape asks
     * @throws ConfigException if the value cannot be read
     */
    public RuleSpec with(Field field, Object value, String fieldPlace) {
        try {
            return put(field, new Given(field.reader.apply(value), fieldPlace, KeyedFields.NONE, false));
        } catch (SyntaxException | ConfigException e) {
            throw new ConfigException(describe(fieldPlace, field) + ": " + e.getMessage(), e.getCause());
        }
    }

    public RuleSpec with(Field field, Object value) {
        return with(field, value, place);
    }

    /** Adds what else was written for a field that this spec has. */
    public RuleSpec withEntries(Field field, KeyedFields entries) {
        Given given = Objects.requireNonNull(fields.get(field));
        return put(field, new Given(given.value(), given.place(), entries, given.merges()));
    }

    /** This spec with overrides and exemptions that join those under it, where they would replace them. */
    public RuleSpec merging() {
        Map<Field, Given> marked = new EnumMap<>(fields);
        for (Field field : KeyedFields.FIELDS) {
            marked.computeIfPresent(
                    field, (same, given) -> new Given(given.value(), given.place(), given.entries(), true));
        }
        return new RuleSpec(place, marked);
    }

    boolean merges(Field field) {
        Given given = fields.get(field);
        return given != null && given.merges();
    }

    /** This spec with the fields that the other gives replaced. */
    RuleSpec overriddenBy(RuleSpec other) {
        Map<Field, Given> merged = new EnumMap<>(fields);
        // Each of the two takes the other's place.
        if (other.has(Field.CALENDAR)) {
            merged.remove(Field.PER);
        }
        if (other.has(Field.PER)) {
            merged.keySet().removeAll(List.of(Field.CALENDAR, Field.ZONE, Field.ANCHOR));
        }
        merged.putAll(other.fields);
        return new RuleSpec(place, merged);
    }

    /** The name, or an empty string if none was given. */
    public String name() {
        return get(Field.NAME, "");
    }

    public String place() {
        return place;
    }

    /** The keys, plans or ranges that a field of {@code overrides} or {@code exempt} holds. */
    public Collection<String> keys(Field field) {
        return field.shape() == Field.Shape.MAP
                ? get(field, Map.<String, Long>of()).keySet()
                : get(field, List.<String>of());
    }

    /** The same, with those that are switched off. */
    public Stream<String> named(Field field) {
        return Stream.concat(keys(field).stream(), entries(field).off().stream());
    }

    public KeyedFields entries(Field field) {
        Given given = fields.get(field);
        return given == null ? KeyedFields.NONE : given.entries();
    }

    /** The fields that were written, also those that are switched off. */
    public Set<Field> given() {
        return fields.keySet();
    }

    public boolean has(Field field) {
        return find(field) != null;
    }

    @Nullable
    Object find(Field field) {
        Given given = fields.get(field);
        return given == null || given.value() == Field.Off.OFF ? null : given.value();
    }

    @SuppressWarnings("unchecked") // each field has one type, which the default shares
    public <T> T get(Field field, T otherwise) {
        Object value = find(field);
        return value == null ? otherwise : (T) value;
    }

    boolean saysTheSameAs(RuleSpec other) {
        return given().equals(other.given()) && given().stream().allMatch(f -> Objects.equals(find(f), other.find(f)));
    }

    String placeOf(Field field) {
        Given given = fields.get(field);
        return given == null ? place : given.place();
    }

    String placeOf(Field field, String entry) {
        return entries(field).places().getOrDefault(entry, placeOf(field));
    }

    /** An error about one entry of a field, which names that entry's line. */
    public ConfigException problem(Field field, String entry, String cause) {
        return new ConfigException(describe(placeOf(field, entry), field) + ": " + cause);
    }

    public ConfigException problem(Field field, String cause) {
        return new ConfigException(describe(placeOf(field), field) + ": " + cause);
    }

    private RuleSpec put(Field field, Given given) {
        Map<Field, Given> more = new EnumMap<>(fields);
        more.put(field, given);
        return new RuleSpec(place, more);
    }

    private String describe(String where, Field field) {
        return where + ": " + (name().isEmpty() ? "" : "rule " + Words.quote(name()) + ": ") + field.word();
    }
}
