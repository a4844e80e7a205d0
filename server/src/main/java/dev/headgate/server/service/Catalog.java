package dev.headgate.server.service;

import dev.headgate.Headgate;
import dev.headgate.annotations.By;
import dev.headgate.config.Settings;
import dev.headgate.internal.engine.Blocks;
import dev.headgate.internal.engine.Bundle;
import dev.headgate.internal.engine.CompiledRule;
import dev.headgate.internal.engine.CompiledRules;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.http.RemoteCalls;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.internal.rule.EnvoyMatch;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.SyntaxException;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Rule;
import dev.headgate.server.request.Caveats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One snapshot of the rules as callers address them: by name, by the dimensions that they bring, or by descriptors. */
final class Catalog {
    /** The most items in one call. */
    static final int MOST_ITEMS = 64;

    private final CompiledRules rules;
    private final RemoteCalls calls;
    private final Set<String> dimensions = new HashSet<>(List.of(By.IP, By.PLAN));
    private final Map<Set<String>, List<Rule>> byDimensions = new HashMap<>();
    private final Map<String, DescriptorTree> domains = new HashMap<>();

    private Catalog(CompiledRules rules, Blocks blocks, Settings settings) {
        this.rules = rules;
        calls = new RemoteCalls(rules, blocks, settings);
        for (Rule rule : rules.rules()) {
            dimensions.addAll(rule.by());
            EnvoyMatch match = EnvoyMatch.of(rule);
            if (match != null) {
                domains.computeIfAbsent(match.domain(), domain -> new DescriptorTree())
                        .add(match, rule);
            } else if (rule.paths().isEmpty()
                    && !rule.by().isEmpty()
                    && !Caveats.needsEnding(rule)
                    && !ResolvedRule.of(rule).hasConditions()) {
                Set<String> entries = rule.by().stream()
                        .map(name -> Dimensions.isAddress(name) ? By.IP : name)
                        .collect(Collectors.toSet());
                byDimensions.computeIfAbsent(entries, by -> new ArrayList<>()).add(rule);
            }
        }
    }

    /** Gives the catalog of the rules in force. */
    static Supplier<Catalog> following(Headgate headgate) {
        Engine engine = RequestLimiter.of(headgate.http()).engine();
        engine.book().openToCallers();
        return engine.derive(rules -> new Catalog(rules, engine.blocks(), headgate.settings()))::get;
    }

    static void checkSize(int size, String of) {
        if (size < 1 || size > MOST_ITEMS) {
            throw Refused.malformed("A call takes 1 to " + MOST_ITEMS + " " + of + ", not " + size);
        }
    }

    RemoteCalls calls() {
        return calls;
    }

    Rule named(String name) {
        CompiledRule rule = rules.named(name);
        if (rule == null) {
            List<String> names = rules.rules().stream().map(Rule::name).toList();
            throw new Refused(404, "No rule is named " + Words.quote(name) + Words.hint(name, names));
        }
        return rule.rule();
    }

    /** Null unless a rule's {@code envoy} names the domain. */
    @Nullable
    DescriptorTree domain(String name) {
        return domains.get(name);
    }

    /** The rules without paths or conditions whose {@code by} is just these dimensions; a plan may come with them. */
    List<Rule> keyedBy(Set<String> given) {
        List<Rule> rules = byDimensions.get(given);
        if (rules == null && given.contains(By.PLAN)) {
            Set<String> rest = new HashSet<>(given);
            rest.remove(By.PLAN);
            rules = byDimensions.get(rest);
        }
        if (rules == null) {
            List<String> names = given.stream().sorted().map(Words::quote).toList();
            throw new Refused(404, "No rule without paths is by " + names + "; add one, or an entry named rule");
        }
        return rules;
    }

    /** Puts a value under its dimension's normal name. */
    void put(Map<String, String> values, String dimension, String value) {
        try {
            String name = dimensions.contains(dimension) ? dimension : Dimensions.normalise(dimension);
            if (values.put(name, value) != null) {
                throw Refused.malformed("The dimension " + Words.quote(name) + " is given twice");
            }
        } catch (SyntaxException e) {
            throw Refused.malformed(String.valueOf(e.getMessage()));
        }
    }

    void add(Bundle bundle, Rule rule, Map<String, String> values, long cost) {
        check(rule, values);
        calls.add(bundle, rule, values, cost);
    }

    void check(Rule rule, Map<String, String> values) {
        if (!values.keySet().containsAll(rule.by())) {
            refuseMisspelt(rule, values.keySet());
        }
        if (rule.costFunction() != null) {
            throw Refused.malformed("The rule " + Words.quote(rule.name()) + " has a cost function");
        }
    }

    /** A dimension that is left out follows whenMissing. One that is misspelt would put all callers on one counter. */
    private static void refuseMisspelt(Rule rule, Set<String> given) {
        for (String name : given) {
            if (!ResolvedRule.of(rule).dimensions().contains(name)
                    && !name.equals(RemoteCalls.PRIORITY)
                    && !name.equals(By.IP)
                    && !name.equals(By.PLAN)) {
                throw Refused.malformed(
                        "The rule " + Words.quote(rule.name()) + " is by " + rule.by() + ", not " + Words.quote(name));
            }
        }
    }
}
