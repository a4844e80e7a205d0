package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.server.Servers;
import dev.headgate.server.Wire;
import dev.headgate.server.Wire.Answer;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PauseCallTest {
    private final FakeClock clock = new FakeClock();
    private final Service service = Servers.start("""
            rules:
              - {name: provider, limit: 100, per: 1s, by: [account], whenMissing: reject}
              - {name: streams, algorithm: concurrency, limit: 5}
            """, clock);

    @AfterEach
    void stop() {
        service.close();
    }

    private Answer post(String path, String json) {
        return Wire.post(service.port(), path, json);
    }

    @Test
    void aPausedKeyIsRefusedUntilItsTimeIsUp() {
        for (String call : List.of("{'rule': 'provider', 'key': 'a'", "{'rule': 'streams'")) {
            assertThat(post("/v1/pause", call + ", 'millis': 2500}").json())
                    .isEqualTo(Wire.json("{\"paused\": true, \"everywhere\": true}"));

            Answer refused = post("/v1/acquire", call + "}");
            assertThat(refused.status()).isEqualTo(429);
            assertThat(refused.headers()).containsEntry("Retry-After", "3");
            assertThat(post("/v1/acquire", "{'rule': 'provider', 'key': 'b'}").status())
                    .isEqualTo(200);
            clock.advance(Duration.ofMillis(2500));
            assertThat(post("/v1/acquire", call + "}").status()).isEqualTo(200);
        }
    }

    @Test
    void aBadPauseIsRefusedAndPausesNothing() {
        for (String rest : List.of(
                "'key': 'a'",
                "'key': 'a', 'millis': -1",
                "'key': 'a', 'millis': '5s'",
                "'key': 'a', 'millis': 1e30",
                "'key': 'a', 'millis': 9000000000000000000",
                "'key': 'a', 'millis': 5, 'cost': 1",
                "'millis': 5")) {
            assertThat(post("/v1/pause", "{'rule': 'provider', " + rest + "}").status())
                    .as(rest)
                    .isEqualTo(400);
        }
        assertThat(post("/v1/pause", "{'rule': 'nobody', 'millis': 5}").status())
                .isEqualTo(404);
        assertThat(post("/v1/acquire", "{'rule': 'provider', 'key': 'a'}").status())
                .isEqualTo(200);
    }
}
