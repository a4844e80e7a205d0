package dev.headgate.internal.live;

import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.rule.RuleSet;
import dev.headgate.internal.rule.RuleSpec;
import dev.headgate.internal.syntax.Words;
import dev.headgate.live.Diff;
import dev.headgate.rule.ConfigException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One key's own limit, to be written into live rules.
 *
 * @param key as {@code overrides.keys} names it, or in its text form; a secret may stand as it is sent
 * @param limit null to take it away
 */
record KeyLimit(
        Reviewer reviewer,
        String ruleName,
        String key,
        @Nullable Long limit) {
    KeyLimit {
        if (key.isBlank() || key.startsWith("|")) {
            throw new ConfigException("key: is missing, or its first part is; only a whole key can have a limit");
        }
        key = Words.trim(key);
    }

    /** Returns the rules with this limit; unchanged if the rule does not exist under them. */
    RuleText writeInto(RuleText rules) {
        RuleSet before = reviewer.preview(rules);
        ResolvedRule rule = before.named(ruleName);
        if (rule == null) {
            return rules;
        }
        UnaryOperator<String> identity = reviewer.identity(rule);
        String wanted = identity.apply(key);
        Predicate<String> same = other -> identity.apply(other).equals(wanted);
        if (limit != null && reviewer.exempts(rule, key)) {
            throw new ConfigException(
                    "key: is exempt from " + Words.quote(ruleName) + ", so no limit applies; switch that off first");
        }
        RuleText text =
                (reviewer.meansTheSameEitherWay(rules) ? RuleText.of(rules.yaml()) : rules).withRule(ruleName, null);
        RuleSpec written = text.specs().get(text.positionOf(ruleName));
        UnaryOperator<String> conceal = reviewer.concealer(List.of(rule));
        if (!text.merges() && !written.has(Field.KEY_LIMITS)) {
            // This text would replace the limits under it.
            Map<String, Long> others = new LinkedHashMap<>();
            rule.keyLimits().forEach((other, own) -> others.put(conceal.apply(other), own));
            text = text.withKeyLimits(ruleName, others);
            written = text.specs().get(text.positionOf(ruleName));
        }
        String spelling = written.named(Field.KEY_LIMITS).filter(same).findAny().orElse(conceal.apply(key));
        text = text.withKeyLimit(ruleName, spelling, limit);
        requireOnlyThisChange(before, reviewer.preview(text), same);
        return text;
    }

    /** Through an anchor, one place in the text can stand for several rules. */
    private void requireOnlyThisChange(RuleSet before, RuleSet after, Predicate<String> same) {
        ResolvedRule rule = after.named(ruleName);
        List<Diff.Change> changes = reviewer.changes(before, after);
        boolean set = rule != null
                && Objects.equals(
                        limit,
                        rule.keyLimits().entrySet().stream()
                                .filter(entry -> same.test(entry.getKey()))
                                .map(Map.Entry::getValue)
                                .findAny()
                                .orElse(null));
        if (!set || changes.stream().mapToLong(change -> change.fields().size()).sum() > 1) {
            throw YamlEditor.tooIntricate();
        }
    }
}
