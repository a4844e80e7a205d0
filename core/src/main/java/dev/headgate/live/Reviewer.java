package dev.headgate.live;

import dev.headgate.engine.KeyView;
import dev.headgate.live.Diff.Change;
import dev.headgate.live.Diff.FieldChange;
import dev.headgate.live.Diff.Kind;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Field;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBook;
import dev.headgate.rule.RuleBook.Layer;
import dev.headgate.rule.RuleSet;
import dev.headgate.rule.RuleSpec;
import dev.headgate.syntax.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks live rules against this node's own, and shows rules and their differences without their secrets. */
final class Reviewer {
    private static final Set<String> OF_A_COUNTER =
            Set.of(Field.PER.word(), Field.BY.word(), Field.ALGORITHM.word(), Field.SCOPE.word());

    private final RuleBook book;
    private final Map<String, String> dimensions;

    Reviewer(RuleBook book, Map<String, String> dimensions) {
        this.book = book;
        this.dimensions = dimensions;
    }

    /** Throws {@link ConfigException} if the new rules cannot take the place of the old for this part of the keys. */
    Diff review(long baseVersion, String oldRules, String newRules, int percent) {
        if (percent < 1 || percent > Release.ALL_KEYS) {
            throw new ConfigException("canaryPercent: must be between 1 and 100");
        }
        List<RuleSpec> specs = RuleText.live(newRules);
        RuleSet after = book.preview(Layer.LIVE, specs);
        specs.forEach(spec -> requireNoSecret(spec, after));
        if (percent < Release.ALL_KEYS) {
            book.checkCanary(RuleText.live(oldRules), specs, percent);
        }
        RuleSet before = rulesUnder(oldRules);
        List<Change> changes = new ArrayList<>();
        List<String> warnings = new ArrayList<>(book.unused(Layer.LIVE, specs));
        for (String name : Stream.concat(after.all().stream(), before.all().stream())
                .map(Rule::name)
                .distinct()
                .toList()) {
            Rule old = before.named(name);
            Rule fresh = after.named(name);
            if (!Objects.equals(old, fresh)) {
                Kind kind = old == null ? Kind.ADDED : fresh == null ? Kind.REMOVED : Kind.CHANGED;
                var change = new Change(name, kind, differences(old, fresh));
                changes.add(change);
                warn(change, fresh, percent, warnings);
            }
        }
        return new Diff(baseVersion, changes, warnings);
    }

    /** The fields that were written, and their values. */
    Map<String, String> fieldsOf(Rule rule) {
        Map<String, String> fields = new LinkedHashMap<>();
        differences(null, rule).forEach(field -> fields.put(field.field(), field.after()));
        return fields;
    }

    /** A release that does not fit this node must not stand in the way of the one that mends it. */
    private RuleSet rulesUnder(String liveRules) {
        try {
            return book.preview(Layer.LIVE, RuleText.live(liveRules));
        } catch (ConfigException e) {
            return book.current();
        }
    }

    private List<FieldChange> differences(@Nullable Rule before, @Nullable Rule after) {
        return Arrays.stream(Field.values())
                .filter(field -> field != Field.NAME)
                .filter(field -> (before != null && before.gives(field)) || (after != null && after.gives(field)))
                .map(field -> new FieldChange(field.word(), show(before, field), show(after, field)))
                .filter(field -> !Objects.equals(field.before(), field.after()))
                .toList();
    }

    private @Nullable String show(@Nullable Rule rule, Field field) {
        if (rule == null) {
            return null;
        }
        return switch (field) {
            case KEY_LIMITS ->
                rule.keyLimits().entrySet().stream()
                        .map(entry -> concealed(rule, entry.getKey()) + ": " + entry.getValue())
                        .toList()
                        .toString();
            case EXEMPT_KEYS ->
                rule.exemptKeys().stream()
                        .map(key -> concealed(rule, key))
                        .toList()
                        .toString();
            default -> rule.show(field);
        };
    }

    private String concealed(Rule rule, String key) {
        return KeyView.concealed(rule, dimensions, key);
    }

    /** Live rules are stored, sent to every node and shown to viewers. */
    private void requireNoSecret(RuleSpec spec, RuleSet rules) {
        Rule rule = rules.named(spec.name());
        for (Field field : List.of(Field.KEY_LIMITS, Field.EXEMPT_KEYS)) {
            for (String key : spec.keys(field)) {
                if (rule != null && !concealed(rule, key).equals(key)) {
                    throw rule.problem(
                            field,
                            "names a secret; write its hash in its place, in quotes: \"" + concealed(rule, key) + '"');
                }
            }
        }
    }

    private static void warn(Change change, @Nullable Rule rule, int percent, List<String> warnings) {
        if (rule == null) {
            return;
        }
        String named = "Rule " + Words.quote(rule.name());
        if (rule.limit() == 0) {
            warnings.add(named + " has the limit 0, which rejects every request.");
        }
        if (change.kind() == Kind.CHANGED
                && change.fields().stream().anyMatch(field -> OF_A_COUNTER.contains(field.field()))) {
            warnings.add(named + " gets new counters, so its usage starts from nothing.");
        }
        if (percent < Release.ALL_KEYS && rule.by().isEmpty()) {
            warnings.add(
                    named + " has one counter, which no canary can split; it changes once the canary is promoted.");
        }
    }
}
