package dev.headgate.server.request;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Count;
import dev.headgate.config.Settings;
import dev.headgate.internal.rule.Conditions;
import dev.headgate.internal.rule.EnvoyMatch;
import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What a valid file asks for that cannot work behind a gateway. */
public final class Caveats {
    private Caveats() {}

    /** Whether a rule limits nothing unless it hears how each request ended. */
    public static boolean needsEnding(Rule rule) {
        return !ResolvedRule.of(rule).hasRate() || rule.count() == Count.FAILURES;
    }

    /** A warning for each. */
    public static List<String> of(Settings settings, List<? extends Rule> rules) {
        List<ResolvedRule> onPaths = rules.stream()
                .map(ResolvedRule::of)
                .filter(rule -> !rule.paths().isEmpty())
                .toList();
        List<String> warnings = new ArrayList<>();
        if (!onPaths.isEmpty() && settings.trustedProxies().isEmpty()) {
            warnings.add("trustedProxies is empty, so /check refuses every gateway; for one on this machine,"
                    + " set trustedProxies: [127.0.0.1]");
        }
        rules.stream()
                .map(ResolvedRule::of)
                .filter(rule -> rule.paths().isEmpty() && rule.terms().findAny().isPresent())
                .map(
                        rule -> rule.problem(
                                rule.fieldOfTerm(rule.terms().findFirst().orElseThrow()),
                                "only /check can test conditions, and it needs paths; a call that names the rule is not held to them"))
                .forEach(problem -> warnings.add(problem.getMessage()));
        replacedInVain(rules, warnings);
        for (ResolvedRule rule : onPaths) {
            if (needsEnding(rule)) {
                Field field = rule.count() == Count.FAILURES ? Field.COUNT : Field.ALGORITHM;
                String cause = "a gateway does not say how or when a request ends, so /check adds nothing to this rule";
                warnings.add(rule.problem(field, cause).getMessage());
            }
            if (rule.terms().anyMatch(Conditions.ROLES::equals)) {
                warnings.add(rule.problem(
                                rule.fieldOfTerm(Conditions.ROLES),
                                "/check knows no roles, so no request has one; test a header that the gateway sets")
                        .getMessage());
            }
            if (rule.terms().anyMatch(Conditions.AUTHENTICATED::equals)
                    && Settings.PRINCIPAL.equals(settings.dimensions().get(By.USER))) {
                String cause =
                        "/check knows no principal, so nobody is authenticated; give the source of user under dimensions, such as user: header:X-User";
                warnings.add(rule.problem(rule.fieldOfTerm(Conditions.AUTHENTICATED), cause)
                        .getMessage());
            }
            rule.dimensions()
                    .forEach(dimension -> unseen(settings, rule, rule.fieldOf(dimension), dimension, warnings));
            if (!rule.planLimits().isEmpty()) {
                unseen(settings, rule, Field.PLAN_LIMITS, By.PLAN, warnings);
            }
            for (String dimension : rule.dimensions()) {
                if (Settings.PRINCIPAL.equals(settings.dimensions().get(dimension))) {
                    String cause = "/check knows no principal, so " + dimension + " is always missing; give its source"
                            + " under dimensions, such as " + dimension + ": header:X-User";
                    warnings.add(rule.problem(rule.fieldOf(dimension), cause).getMessage());
                }
            }
        }
        return warnings;
    }

    private static void replacedInVain(List<? extends Rule> rules, List<String> out) {
        Set<String> names = rules.stream().map(Rule::name).collect(Collectors.toSet());
        for (Rule rule : rules) {
            EnvoyMatch match = EnvoyMatch.of(rule);
            for (String name : match == null ? List.<String>of() : match.replaces()) {
                if (!names.contains(name)) {
                    String cause = "replaces: no rule is named " + Words.quote(name) + Words.hint(name, names);
                    out.add(ResolvedRule.of(rule).problem(Field.ENVOY, cause).getMessage());
                }
            }
        }
    }

    private static void unseen(Settings settings, ResolvedRule rule, Field field, String dimension, List<String> out) {
        String source = settings.dimensions().getOrDefault(dimension, dimension);
        if (Dimensions.isInBody(source) || source.startsWith(By.CLAIM)) {
            String lack = Dimensions.isInBody(source) ? "sees no body" : "verifies no token";
            String cause = "/check " + lack + ", so " + dimension + " is always missing; use a header that the gateway"
                    + " sets, or limit this in the application";
            out.add(rule.problem(field, cause).getMessage());
        }
    }
}
