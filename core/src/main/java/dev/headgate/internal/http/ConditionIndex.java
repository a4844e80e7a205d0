package dev.headgate.internal.http;

import dev.headgate.annotations.Mode;
import dev.headgate.internal.rule.Conditions;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.rule.Condition;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rules whose conditions a request meets. Rules with the same conditions are tested once. Each alternative of
 * a {@code when} is filed under its rarest term, and tested only if the request has that.
 */
final class ConditionIndex {
    /** Shadow rules are kept apart, since their failures must not reach the request. */
    private record Alike(List<Condition> when, List<Condition> unless, boolean shadow) {}

    /** One alternative of some rules, which are given by their positions. */
    private record Candidate(
            List<RequestTerms<Boolean>> when, List<List<RequestTerms<Boolean>>> unless, BitSet rules, boolean shadow) {}

    private final List<RequestTerms<Candidate>> lookups = new ArrayList<>();
    private final Predicate<ClientRequest> signedIn;
    private final BiConsumer<BitSet, Exception> failed;
    private final List<Candidate> always = new ArrayList<>();

    ConditionIndex(
            List<ResolvedRule> rules, Predicate<ClientRequest> signedIn, BiConsumer<Rule, Exception> shadowFailed) {
        this.signedIn = signedIn;
        this.failed = (positions, cause) -> positions.stream().forEach(i -> shadowFailed.accept(rules.get(i), cause));
        Map<Alike, BitSet> alike = new LinkedHashMap<>();
        for (int i = 0; i < rules.size(); i++) {
            ResolvedRule rule = rules.get(i);
            boolean shadow = rule.versions().stream().allMatch(version -> version.mode() == Mode.SHADOW);
            alike.computeIfAbsent(new Alike(rule.when(), rule.unless(), shadow), same -> new BitSet())
                    .set(i);
        }
        Map<List<String>, Integer> uses = new HashMap<>();
        alike.keySet().stream()
                .flatMap(both -> both.when.stream())
                .forEach(when -> when.terms()
                        .forEach((term, values) ->
                                values.forEach(value -> uses.merge(List.of(term, value), 1, Integer::sum))));
        Map<String, List<Map.Entry<String, Candidate>>> filed = new TreeMap<>();
        alike.forEach((both, positions) -> {
            var unless = both.unless.stream().map(this::compile).toList();
            if (both.when.isEmpty()) {
                always.add(new Candidate(List.of(), unless, positions, both.shadow));
            }
            for (Condition when : both.when) {
                var candidate = new Candidate(compile(when), unless, positions, both.shadow);
                var rarest =
                        Collections.min(when.terms().entrySet(), Comparator.comparingInt(term -> cost(term, uses)));
                if (rarest.getKey().equals(Conditions.AUTHENTICATED)) {
                    always.add(candidate);
                    continue;
                }
                rarest.getValue()
                        .forEach(value -> filed.computeIfAbsent(rarest.getKey(), term -> new ArrayList<>())
                                .add(Map.entry(value, candidate)));
            }
        });
        filed.forEach((term, values) -> lookups.add(RequestTerms.of(term, values, signedIn)));
    }

    /** Returns the positions of the rules that apply, or null if none does. */
    @Nullable
    BitSet select(ClientRequest request) {
        var selection = new Chosen(request);
        for (int i = 0; i < always.size(); i++) {
            selection.offer(always.get(i));
        }
        for (int i = 0; i < lookups.size(); i++) {
            lookups.get(i).anyMatch(request, selection);
        }
        return selection.found;
    }

    /** Roles can only be asked for one by one, and finding the user may run the application's code. */
    private static int cost(Map.Entry<String, List<String>> term, Map<List<String>, Integer> uses) {
        int most = term.getValue().stream()
                .mapToInt(value -> uses.getOrDefault(List.of(term.getKey(), value), 0))
                .max()
                .orElse(0);
        return switch (term.getKey()) {
            case Conditions.AUTHENTICATED -> Integer.MAX_VALUE;
            case Conditions.ROLES -> Integer.MAX_VALUE - 1;
            default -> most;
        };
    }

    private List<RequestTerms<Boolean>> compile(Condition condition) {
        return RequestTerms.termsOf(condition, signedIn);
    }

    private final class Chosen implements Predicate<Candidate> {
        private final ClientRequest request;
        private @Nullable BitSet found;

        Chosen(ClientRequest request) {
            this.request = request;
        }

        @Override
        public boolean test(Candidate candidate) {
            offer(candidate);
            return false;
        }

        void offer(Candidate candidate) {
            try {
                select(candidate);
            } catch (Exception e) { // not only unchecked ones: the application's code need not be Java
                if (!candidate.shadow) {
                    throw e;
                }
                failed.accept(candidate.rules, e);
            }
        }

        private void select(Candidate candidate) {
            boolean applies = RequestTerms.meets(request, candidate.when);
            for (int i = 0; applies && i < candidate.unless.size(); i++) {
                applies = !RequestTerms.meets(request, candidate.unless.get(i));
            }
            if (applies) {
                found = found == null ? new BitSet() : found;
                found.or(candidate.rules);
            }
        }
    }
}
