package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.fleet.KeyUsage;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.Tally;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.live.Signature;
import dev.headgate.live.StoreException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What one node tells its operators. */
class WatchedTest {
    private static final String USERS = "{name: users, paths: [/*], limit: 6, per: 1h, by: [user]}";

    @TempDir
    Path history;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{name: idle, limit: 1, per: 1h}",
                "{name: other, paths: [/*], limit: 99, per: 1h, pace: 30m, by: [user]}",
                "{name: other, paths: [/*], limit: 99, per: 1h, by: [ip]}",
                "{name: other, paths: [/*], limit: 6, per: 1h, by: [ip]}",
                "{name: other, paths: [/*], limit: 2, per: 1h, by: [user], mode: shadow}",
                "{name: other, paths: [/*], limit: 2, per: 1h, by: [ip], mode: shadow}",
                "{name: other, paths: [/*], limit: 99, per: 1h, by: [user], when: {methods: [GET]}}",
                "{name: other, paths: [/*], limit: 99, per: 1h, by: [tenant], whenMissing: skip}"
            })
    void aRequestCountsOnceWhateverRulesItMeets(String other) {
        try (var trial = new Trial(history, USERS + ", " + other)) {
            for (int i = 0; i < 10; i++) {
                assertThat(trial.get("/", "user", "ada").status()).isEqualTo(i < 6 ? 200 : 429);
            }
            Engine engine = RequestLimiter.of(trial.headgate.http()).engine();
            List<Tally> tallies = engine.rules().tallies();
            assertThat(tallies.stream().mapToLong(Tally::requestsAllowed).sum()).isEqualTo(6);
            assertThat(tallies.stream()
                            .mapToLong(tally -> tally.count(Tally.Event.REJECTED))
                            .sum())
                    .isEqualTo(4);
        }
    }

    @Test
    void aKeysFiguresComeWithWhatSpeaksAgainstThem() {
        try (var trial = new Trial(history, """
                {name: plans, limit: 100, per: 1h, by: [user], overrides: {plans: {free: 1}, keys: {vip: 500}}},
                {name: dear, limit: 39, per: 1h, by: [user], cost: 20},
                {name: watched, limit: 1, per: 1h, by: [user], mode: shadow},
                {name: addresses, limit: 100, per: 1h, by: [ip]}""")) {
            Operations operations = trial.headgate.operations();
            assertThat(operations.usage("plans", "ada").caveat()).contains("depends on its plan");
            assertThat(operations.usage("plans", "vip").caveat()).isNull();
            assertThat(operations.usage("watched", "ada").caveat()).contains("shadow mode");

            assertThat(operations.usage("dear", "ada").recorded()).isFalse();
            trial.headgate.tryAcquire("dear", "ada");
            KeyUsage dear = operations.usage("dear", "ada");
            assertThat(dear.recorded()).isTrue();
            assertThat(dear.caveat()).isEqualTo("A request costs 20, and only 19 is left.");
            assertThat(operations.usage("plans", "ada").otherRules()).containsExactly("dear");

            operations
                    .governance()
                    .blockRanges(new Signature("on-call", "a test"), List.of("2001:db8::/32"), Duration.ofHours(1));
            assertThat(operations.usage("addresses", "2001:db8::7").blockedMillis())
                    .isEqualTo(3_600_000);
            assertThat(operations.usage("addresses", "10.0.0.1").blockedMillis())
                    .isZero();
        }
    }

    @Test
    void aFailureIsToldWithoutNamesOfClasses() {
        assertThat(new StoreException("The disk failed", new AccessDeniedException("/history")))
                .hasMessage("The disk failed: /history: access denied");
        assertThat(new StoreException("Redis failed", new IllegalStateException(new ClosedChannelException())))
                .hasMessage("Redis failed: closed channel");
    }
}
