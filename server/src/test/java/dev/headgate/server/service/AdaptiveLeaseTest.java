package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.server.Servers;
import dev.headgate.server.Wire;
import dev.headgate.server.Wire.Answer;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The server learns of a service only from the leases that come back. */
class AdaptiveLeaseTest {
    private final FakeClock clock = new FakeClock();
    private final Service service = Servers.start("rules: [{name: db, algorithm: adaptive}]", clock);

    @AfterEach
    void stop() {
        service.close();
    }

    /** Makes calls of 20 ms, one after another. Without an outcome, their leases are lost. */
    private List<Integer> calls(int count, Boolean success) {
        return Stream.generate(() -> {
                    Answer answer = Wire.post(service.port(), "/v1/acquire", "{'rule': 'db'}");
                    clock.advance(Duration.ofMillis(20));
                    if (answer.status() != 200) {
                        assertThat(answer.headers()).containsEntry("Retry-After", "1");
                    } else if (success != null) {
                        String release = "{'lease': " + answer.json().get("lease") + ", 'success': " + success + "}";
                        Wire.post(service.port(), "/v1/release", release);
                    }
                    return answer.status();
                })
                .limit(count)
                .toList();
    }

    @Test
    void releasesThatTellOfFailuresCloseTheRuleAndASuccessReopensIt() {
        assertThat(calls(50, false)).startsWith(200).contains(503);
        assertThat(calls(30, true).subList(20, 30)).containsOnly(200);
    }

    @Test
    void lostLeasesTakeNoRoomFromAHealthyService() {
        for (int i = 0; i < 4; i++) {
            assertThat(calls(10, true)).containsOnly(200);
            assertThat(calls(25, null)).containsOnly(200);
        }
    }
}
