package dev.headgate.internal.http;

import dev.headgate.internal.rule.Conditions;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.rule.Condition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rules whose conditions a request meets. Rules with the same conditions are tested once. Each alternative of
 * a {@code when} is filed under its rarest term, and tested only if the request has that.
 */
final class ConditionIndex {
    /** One alternative of some rules, which are given by their positions. */
    private record Candidate(List<Lookup<Boolean>> when, List<List<Lookup<Boolean>>> unless, BitSet rules) {}

    private final List<Lookup<Candidate>> lookups = new ArrayList<>();
    private final Predicate<ClientRequest> signedIn;
    private final List<Candidate> always = new ArrayList<>();

    ConditionIndex(List<ResolvedRule> rules, Predicate<ClientRequest> signedIn) {
        this.signedIn = signedIn;
        Map<List<List<Condition>>, BitSet> alike = new LinkedHashMap<>();
        for (int i = 0; i < rules.size(); i++) {
            alike.computeIfAbsent(List.of(rules.get(i).when(), rules.get(i).unless()), same -> new BitSet())
                    .set(i);
        }
        Map<List<String>, Integer> uses = new HashMap<>();
        alike.keySet().stream()
                .flatMap(both -> both.get(0).stream())
                .forEach(when -> when.terms()
                        .forEach((term, values) ->
                                values.forEach(value -> uses.merge(List.of(term, value), 1, Integer::sum))));
        Map<String, List<Map.Entry<String, Candidate>>> filed = new TreeMap<>();
        alike.forEach((both, positions) -> {
            var unless = both.get(1).stream().map(this::compile).toList();
            if (both.get(0).isEmpty()) {
                always.add(new Candidate(List.of(), unless, positions));
            }
            for (Condition when : both.get(0)) {
                var candidate = new Candidate(compile(when), unless, positions);
                var rarest =
                        Collections.min(when.terms().entrySet(), Comparator.comparingInt(term -> cost(term, uses)));
                rarest.getValue()
                        .forEach(value -> filed.computeIfAbsent(rarest.getKey(), term -> new ArrayList<>())
                                .add(Map.entry(value, candidate)));
            }
        });
        filed.forEach((term, values) -> lookups.add(Lookup.of(term, values, signedIn)));
    }

    /** Returns the positions of the rules that apply, or null if none does. */
    @Nullable
    BitSet select(ClientRequest request) {
        var selection = new Selection(request);
        for (int i = 0; i < always.size(); i++) {
            selection.offer(always.get(i));
        }
        for (int i = 0; i < lookups.size(); i++) {
            lookups.get(i).anyMatch(request, selection);
        }
        return selection.found;
    }

    /** Roles can only be asked for one by one, so anything else is better to file under. */
    private static int cost(Map.Entry<String, List<String>> term, Map<List<String>, Integer> uses) {
        int most = term.getValue().stream()
                .mapToInt(value -> uses.getOrDefault(List.of(term.getKey(), value), 0))
                .max()
                .orElse(0);
        return term.getKey().equals(Conditions.ROLES) ? Integer.MAX_VALUE : most;
    }

    private List<Lookup<Boolean>> compile(Condition condition) {
        return condition.terms().entrySet().stream()
                .map(term -> Lookup.of(
                        term.getKey(),
                        term.getValue().stream()
                                .map(value -> Map.entry(value, true))
                                .toList(),
                        signedIn))
                .toList();
    }

    private static final class Selection implements Predicate<Candidate> {
        private final ClientRequest request;
        private @Nullable BitSet found;

        Selection(ClientRequest request) {
            this.request = request;
        }

        @Override
        public boolean test(Candidate candidate) {
            offer(candidate);
            return false;
        }

        void offer(Candidate candidate) {
            boolean applies = meets(candidate.when);
            for (int i = 0; applies && i < candidate.unless.size(); i++) {
                applies = !meets(candidate.unless.get(i));
            }
            if (applies) {
                found = found == null ? new BitSet() : found;
                found.or(candidate.rules);
            }
        }

        private boolean meets(List<Lookup<Boolean>> terms) {
            boolean all = true;
            for (int i = 0; all && i < terms.size(); i++) {
                all = terms.get(i).anyMatch(request, hit -> true);
            }
            return all;
        }
    }
}
