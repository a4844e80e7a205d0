package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.decision.Outcome;
import dev.headgate.live.Signature;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BlockedEverywhereTest {
    private static final Signature OPS = new Signature("ops", "a test");
    private static final Story.Rule PAIR = rule("pair", "tenant", "user");

    @ParameterizedTest
    @EnumSource
    void aBlockedKeyIsRefusedUntilTheBlockEnds(EntryPoint.Kind kind, @TempDir Path history) {
        var story = new Story(
                "s", List.of(PAIR), List.of(call(0, "ada"), call(0, "bob"), call(20, "ada"), call(40, "ada")));
        try (var entry = new EntryPoint(kind, List.of(story), history)) {
            entry.play(new Story("s", List.of(PAIR), List.of()));
            // The next story starts an hour from now.
            entry.governance().blockKey(OPS, "pair", "acme|ada", Duration.ofMinutes(61));

            assertThat(entry.play(story)).map(BlockedEverywhereTest::seconds).containsExactly(60L, 0L, 40L, 0L);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LIMITS", "HTTP", "CHECK", "JSON", "GRPC"})
    void theOtherRulesOfABlockedCallAreNotChargedButHaveTheirSay(EntryPoint.Kind kind, @TempDir Path history) {
        List<Story.Rule> rules = List.of(PAIR, rule("tenant", "tenant"));
        var story = new Story("s", rules, List.of(call(0, "ada"), call(0, "bob"), call(0, "ada")));
        try (var entry = new EntryPoint(kind, List.of(story), history)) {
            entry.play(new Story("s", rules, List.of()));
            entry.governance().blockKey(OPS, "pair", "acme|ada", Duration.ofMinutes(61));

            List<Long> waits = entry.play(story).stream()
                    .map(BlockedEverywhereTest::seconds)
                    .toList();
            assertThat(waits).startsWith(60L, 0L);
            assertThat(waits.get(2)).isBetween(600L, 601L);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP", "CHECK", "JSON", "GRPC"})
    void aBlockedRangeIsRefusedThoughNoRuleCountsByAddress(EntryPoint.Kind kind, @TempDir Path history) {
        var story = new Story("s", List.of(PAIR), List.of(call(0, "ada"), call(59, "bob"), call(1, "ada")));
        try (var entry = new EntryPoint(kind, List.of(story), history)) {
            entry.play(new Story("s", List.of(PAIR), List.of()));
            entry.governance().blockRanges(OPS, List.of("192.0.2.0/24"), Duration.ofMinutes(61));

            assertThat(entry.play(story)).map(BlockedEverywhereTest::seconds).containsExactly(60L, 1L, 0L);
        }
    }

    private static Story.Rule rule(String name, String... by) {
        return new Story.Rule(name, List.of(by), 1, "limit: 1, per: 10m, by: " + List.of(by), 0);
    }

    private static Story.Call call(int afterSeconds, String user) {
        return new Story.Call(
                Duration.ofSeconds(afterSeconds),
                Map.of("tenant", "acme", "user", user, "plan", "free", "ip", EntryPoint.CLIENT),
                null);
    }

    /** The wait that was told; 0 for an admission. */
    private static long seconds(Told told) {
        long seconds = told.waits().values().iterator().next().plusMillis(999).toSeconds();
        assertThat(told.outcomes()).containsExactly(seconds == 0 ? Outcome.ALLOWED : Outcome.LIMITED);
        return seconds;
    }
}
