package dev.headgate.internal.live;

import dev.headgate.annotations.Priority;
import dev.headgate.internal.engine.KeyView;
import dev.headgate.internal.engine.WrittenKeys;
import dev.headgate.internal.rule.Conditions;
import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.KeyedFields;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.LayeredRules.Layer;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.rule.RuleSet;
import dev.headgate.internal.rule.RuleSpec;
import dev.headgate.internal.syntax.Words;
import dev.headgate.live.Diff;
import dev.headgate.live.Diff.Change;
import dev.headgate.live.Diff.FieldChange;
import dev.headgate.live.Diff.Kind;
import dev.headgate.live.Release;
import dev.headgate.rule.Condition;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks live rules against this node's own, and shows rules and their differences without their secrets. */
final class Reviewer {
    /** A key, plan or range under overrides or exempt. */
    private record KeyedValue(String name, String value) {}

    private final LayeredRules book;
    private final Map<String, String> dimensions;

    Reviewer(LayeredRules book, Map<String, String> dimensions) {
        this.book = book;
        this.dimensions = dimensions;
    }

    /** Throws {@link ConfigException} if the new rules cannot take the place of the old for this part of the keys. */
    Diff review(long baseVersion, RuleText oldRules, RuleText newRules, int percent) {
        if (percent < 1 || percent > Release.ALL_KEYS) {
            throw new ConfigException("canaryPercent: must be between 1 and 100");
        }
        List<RuleSpec> specs = newRules.specs();
        RuleSet after = book.preview(Layer.LIVE, specs);
        specs.forEach(spec -> requireNoSecret(spec, after));
        if (percent < Release.ALL_KEYS) {
            book.checkCanary(oldRules.specs(), specs, percent);
        }
        RuleSet before = rulesUnder(oldRules);
        List<Change> changes = changes(before, after);
        List<String> warnings = new ArrayList<>(book.unused(Layer.LIVE, specs));
        changes.forEach(change -> warn(before.named(change.rule()), after.named(change.rule()), percent, warnings));
        return new Diff(baseVersion, changes, warnings);
    }

    List<Change> changes(RuleText before, RuleText after) {
        return changes(rulesUnder(before), rulesUnder(after));
    }

    List<Change> changes(RuleSet before, RuleSet after) {
        return Stream.concat(after.all().stream(), before.all().stream())
                .map(ResolvedRule::name)
                .distinct()
                .filter(name -> !Objects.equals(before.named(name), after.named(name)))
                .map(name -> change(name, before.named(name), after.named(name)))
                .filter(change ->
                        change.kind() != Kind.CHANGED || !change.fields().isEmpty())
                .toList();
    }

    private Change change(String name, @Nullable ResolvedRule old, @Nullable ResolvedRule fresh) {
        Kind kind = old == null ? Kind.ADDED : fresh == null ? Kind.REMOVED : Kind.CHANGED;
        return new Change(name, kind, differences(old, fresh));
    }

    /** The fields that were written, and their values, by the label of each version. */
    Map<String, Map<String, String>> inForce() {
        Map<String, Map<String, String>> rules = new LinkedHashMap<>();
        book.current().all().stream().flatMap(rule -> rule.versions().stream()).forEach(rule -> {
            Map<String, String> fields = new LinkedHashMap<>();
            UnaryOperator<String> conceal = concealer(List.of(rule));
            written(List.of(rule)).forEach(field -> fields.put(field.word(), show(rule, field, conceal)));
            rules.put(rule.label(), fields);
        });
        return rules;
    }

    /** Throws {@link ConfigException} if they do not fit this node. */
    RuleSet preview(RuleText liveRules) {
        return book.preview(Layer.LIVE, liveRules.specs());
    }

    /** A release that does not fit this node must not stand in the way of the one that mends it. */
    RuleSet rulesUnder(RuleText liveRules) {
        try {
            return preview(liveRules);
        } catch (ConfigException e) {
            return book.current();
        }
    }

    /** Whether each rule that the text names exists on this node. */
    boolean knowsAllOf(RuleText rules) {
        try {
            RuleSet known = preview(rules);
            return rules.specs().stream().allMatch(spec -> known.named(spec.name()) != null);
        } catch (ConfigException e) {
            return false;
        }
    }

    /** Whether it makes no difference here if the text's overrides and exemptions join or replace those under it. */
    boolean meansTheSameEitherWay(RuleText rules) {
        try {
            return changes(preview(new RuleText(rules.yaml(), false)), preview(RuleText.of(rules.yaml())))
                    .isEmpty();
        } catch (ConfigException e) {
            return false;
        }
    }

    /** Whether a node that knows neither merging nor {@code off} would make the same rules of the text. */
    boolean readsAlikeWithoutMerging(RuleText rules) {
        try {
            List<RuleSpec> specs = rules.specs();
            return KeyedFields.FIELDS.stream()
                            .allMatch(field -> specs.stream()
                                    .allMatch(spec -> spec.entries(field).off().isEmpty()))
                    && (!rules.merges() || meansTheSameEitherWay(rules));
        } catch (ConfigException e) {
            return !rules.merges();
        }
    }

    UnaryOperator<String> identity(Rule rule) {
        return WrittenKeys.identity(rule, dimensions);
    }

    boolean exempts(Rule rule, String key) {
        return WrittenKeys.exempts(rule, dimensions, key);
    }

    /** Entries come last, since there may be thousands. */
    private List<FieldChange> differences(@Nullable ResolvedRule before, @Nullable ResolvedRule after) {
        List<ResolvedRule> sides =
                Stream.of(before, after).filter(Objects::nonNull).toList();
        UnaryOperator<String> conceal = concealer(sides);
        List<FieldChange> all = new ArrayList<>();
        for (Field field : written(sides)) {
            if (!KeyedFields.FIELDS.contains(field)) {
                all.add(new FieldChange(field.word(), show(before, field, conceal), show(after, field, conceal)));
            }
        }
        for (Field field : KeyedFields.FIELDS) {
            Map<String, KeyedValue> old = entries(before, field, conceal);
            Map<String, KeyedValue> fresh = entries(after, field, conceal);
            Map<String, KeyedValue> either = new LinkedHashMap<>(fresh);
            old.forEach(either::putIfAbsent);
            either.forEach((id, entry) -> all.add(
                    new FieldChange(field.word() + "." + entry.name, valueOf(old.get(id)), valueOf(fresh.get(id)))));
        }
        all.removeIf(field -> Objects.equals(field.before(), field.after()));
        return List.copyOf(all);
    }

    private static List<Field> written(List<ResolvedRule> sides) {
        return Arrays.stream(Field.values())
                .filter(field -> field != Field.NAME
                        && sides.stream().anyMatch(side -> side.spec().has(field)))
                .toList();
    }

    /** By what all spellings of an entry have in common. */
    private Map<String, KeyedValue> entries(@Nullable ResolvedRule rule, Field field, UnaryOperator<String> conceal) {
        Map<String, KeyedValue> entries = new LinkedHashMap<>();
        if (rule != null) {
            boolean keys = field == Field.KEY_LIMITS || field == Field.EXEMPT_KEYS;
            UnaryOperator<String> identity = identity(rule);
            Map<String, Long> limits =
                    field.shape() == Field.Shape.MAP ? rule.spec().get(field, Map.of()) : Map.of();
            for (String written : rule.spec().keys(field)) {
                String name = keys ? conceal.apply(written) : written;
                entries.put(
                        keys ? identity.apply(name) : name,
                        new KeyedValue(name, Objects.toString(limits.get(written), "exempt")));
            }
        }
        return entries;
    }

    private static @Nullable String valueOf(@Nullable KeyedValue entry) {
        return entry == null ? null : entry.value;
    }

    /** A key that is secret in any version of its rule stays so, or an override of {@code by} would reveal the file's. */
    UnaryOperator<String> concealer(List<ResolvedRule> sides) {
        List<ResolvedRule> versions = new ArrayList<>(sides);
        if (sides.stream()
                .anyMatch(
                        side -> side.spec().has(Field.KEY_LIMITS) || side.spec().has(Field.EXEMPT_KEYS))) {
            Stream.ofNullable(rulesUnder(RuleText.NONE).named(sides.get(0).name()))
                    .forEach(versions::add);
        }
        return key -> {
            String shown = key;
            for (ResolvedRule version : versions) {
                shown = concealed(version, shown);
            }
            return shown;
        };
    }

    private static @Nullable String show(@Nullable ResolvedRule rule, Field field, UnaryOperator<String> conceal) {
        if (rule == null) {
            return null;
        }
        return switch (field) {
            case KEY_LIMITS ->
                rule.keyLimits().entrySet().stream()
                        .map(entry -> conceal.apply(entry.getKey()) + ": " + entry.getValue())
                        .toList()
                        .toString();
            case EXEMPT_KEYS -> rule.exemptKeys().stream().map(conceal).toList().toString();
            default -> rule.show(field);
        };
    }

    private String concealed(ResolvedRule rule, String key) {
        return KeyView.concealed(rule, dimensions, key);
    }

    /** Live rules are stored, sent to every node and shown to viewers. */
    private void requireNoSecret(RuleSpec spec, RuleSet rules) {
        ResolvedRule rule = rules.named(spec.name());
        for (Field field : List.of(Field.WHEN, Field.UNLESS, Field.PRIORITY)) {
            (field == Field.PRIORITY
                            ? spec.get(field, Map.<Priority, List<Condition>>of()).values().stream()
                                    .flatMap(List::stream)
                                    .toList()
                            : spec.get(field, List.<Condition>of()))
                    .forEach(condition -> condition
                            .terms()
                            .forEach((term, values) -> values.forEach(
                                    value -> requireHash(spec, field, value, Conditions.concealed(term, value)))));
        }
        for (Field field : List.of(Field.KEY_LIMITS, Field.EXEMPT_KEYS)) {
            spec.named(field).forEach(key -> requireHash(spec, field, key, rule == null ? key : concealed(rule, key)));
        }
    }

    private static void requireHash(RuleSpec spec, Field field, String written, String concealed) {
        if (!concealed.equals(written)) {
            throw spec.problem(
                    field, written, "names a secret; write its hash in its place, in quotes: \"" + concealed + '"');
        }
    }

    private static void warn(
            @Nullable ResolvedRule old, @Nullable ResolvedRule rule, int percent, List<String> warnings) {
        if (rule == null) {
            return;
        }
        String named = "Rule " + Words.quote(rule.name());
        if (rule.limit() == 0) {
            warnings.add(named + " has the limit 0, which rejects every request.");
        }
        if (old != null && !old.counterId().equals(rule.counterId())) {
            warnings.add(named + " gets new counters, so its usage starts from nothing.");
        }
        if (percent < Release.ALL_KEYS && rule.by().isEmpty()) {
            warnings.add(
                    named + " has one counter, which no canary can split; it changes once the canary is promoted.");
        }
    }
}
