package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Meter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemovedRulesTest {
    private static final String KEPT = "{name: kept, limit: 60, per: 1m, by: [user]}";
    private static final String PASSING = "{name: passing, paths: [/api], limit: 5, per: 1m, by: [user]}";

    @TempDir
    Path history;

    @Test
    void twoThousandNamesThatComeAndGoLeaveNoMeters() {
        try (var trial = new Trial(history, KEPT)) {
            List<Meter> before = trial.meters.getMeters();
            for (int round = 0; round < 10; round++) {
                trial.publish(IntStream.range(200 * round, 200 * round + 200)
                        .mapToObj(i -> PASSING.replace("passing", "rule-" + i))
                        .collect(Collectors.joining(",")));
                assertThat(trial.get("/api", "user", "ada").status()).isEqualTo(200);
                assertThat(metered(trial)).hasSize(201);
            }

            trial.publish("");

            assertThat(trial.meters.getMeters()).containsExactlyInAnyOrderElementsOf(before);
        }
    }

    @Test
    void aFinishedCanaryAndARemovedPaceTakeTheirMetersAlong() {
        try (var trial = new Trial(history, KEPT)) {
            trial.publish("{name: kept, limit: 30}", 50);
            assertThat(metered(trial)).containsOnly("kept", "kept:canary");

            trial.publish("{name: kept, pace: 10s}");
            assertThat(metered(trial)).containsOnly("kept", "kept:pace");

            trial.publish("");
            assertThat(metered(trial)).containsOnly("kept");
        }
    }

    @Test
    void aRuleThatComesBackWithinItsWindowHasItsUsageAndMetersAgain() {
        try (var trial = new Trial(history, KEPT)) {
            trial.publish(PASSING);
            for (int i = 0; i < 4; i++) {
                trial.get("/api", "user", "ada");
            }
            trial.publish("");
            assertThat(metered(trial)).containsOnly("kept");
            trial.clock.advance(Duration.ofSeconds(50));

            trial.publish(PASSING);

            assertThat(trial.get("/api", "user", "ada").status()).isEqualTo(200);
            assertThat(trial.get("/api", "user", "ada").status()).isEqualTo(429);
            assertThat(trial.meters
                            .get("headgate.decisions")
                            .tags("rule", "passing", "outcome", "rejected")
                            .functionCounter()
                            .count())
                    .isEqualTo(1);
        }
    }

    private static List<String> metered(Trial trial) {
        return trial.meters.getMeters().stream()
                .map(meter -> meter.getId().getTag("rule"))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }
}
