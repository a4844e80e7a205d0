package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.decision.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Sends the same seeded calls through every entry point, and expects the outcomes, waits and remainders that
 * {@code Limits.tryAcquire} gives, apart from each protocol's rounding. {@code -Dstories=N} tries more seeds.
 *
 * <p>These cases are left out, because the entry points differ in them by design:
 *
 * <ul>
 *   <li>Rules by {@code ip}. Over HTTP they are charged in a phase of their own, and stay charged after a refusal.
 *   <li>Missing keys from several addresses. Under {@code whenMissing: ip}, HTTP counts them by address, and a direct
 *       call has none. So all requests come from one address, and no such rule has a canary, which would hash it.
 *   <li>Calls without a plan. A {@code Limit} then leaves the key on its last plan.
 *   <li>A key for a rule without {@code by}, which only {@code Limit} and the JSON API can give.
 *   <li>{@code concurrency} and {@code count}, since gateways do not tell how a request ends; and {@code queue}, since
 *       a blocked caller could not move its clock.
 *   <li>Several rules for {@code Limit}, and a call's own cost for {@code /check} and {@code Limits.tryAcquireAsync},
 *       which have no way to take them.
 *   <li>A cost of 0 for gRPC, where it is the check of a budget that is charged afterwards.
 * </ul>
 */
class EntryPointsAgreeTest {
    private static final List<Story> STORIES = IntStream.range(0, Integer.getInteger("stories", 80))
            .mapToObj(Story::of)
            .toList();
    private static final Map<String, List<Told>> EXPECTED = new HashMap<>();

    private static long refusedByCanaries;

    @BeforeAll
    static void askLimits(@TempDir Path history) {
        try (var limits = new EntryPoint(EntryPoint.Kind.LIMITS, STORIES, history)) {
            STORIES.forEach(story -> EXPECTED.put(story.name(), limits.play(story)));
            refusedByCanaries = limits.refusedByCanaries();
        }
    }

    @Test
    void theStoriesReachEveryOutcomeAndRefusalsByPacesAndCanaries() {
        List<Told> answers = EXPECTED.values().stream().flatMap(List::stream).toList();

        assertThat(List.of(Outcome.ALLOWED, Outcome.LIMITED, Outcome.MISSING_KEY, Outcome.TOO_COSTLY))
                .allSatisfy(outcome -> assertThat(answers.stream()
                                .filter(told -> told.outcomes().contains(outcome))
                                .count())
                        .isGreaterThan(50));
        assertThat(answers.stream().map(Told::rule).filter(Objects::nonNull).distinct())
                .anyMatch(rule -> rule.endsWith(":pace"));
        assertThat(refusedByCanaries).isGreaterThan(20);
    }

    @ParameterizedTest
    @EnumSource(names = "LIMITS", mode = EnumSource.Mode.EXCLUDE)
    void theSameCallsGetTheSameAnswers(EntryPoint.Kind kind, @TempDir Path history) {
        List<String> differences = new ArrayList<>();
        try (var entry = new EntryPoint(kind, STORIES, history)) {
            STORIES.stream().filter(kind::takes).forEach(story -> compare(story, entry.play(story), differences));
        }

        assertThat(differences).isEmpty();
    }

    /** Notes only a story's first difference, since the later ones may follow from it. */
    private static void compare(Story story, List<Told> answers, List<String> differences) {
        List<Told> expected = EXPECTED.get(story.name());
        IntStream.range(0, answers.size())
                .filter(i -> !answers.get(i)
                        .agreesWith(expected.get(i), story.rules().size() == 1))
                .findFirst()
                .ifPresent(i -> differences.add("%n%s%n  call %d: %s%n  told %s%n  not  %s"
                        .formatted(story.rules(), i, story.calls().get(i), answers.get(i), expected.get(i))));
    }
}
