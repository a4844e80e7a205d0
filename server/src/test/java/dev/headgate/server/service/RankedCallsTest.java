package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.server.Servers;
import dev.headgate.server.Wire;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankedCallsTest {
    private final FakeClock clock = new FakeClock();
    private final Service service =
            Servers.start("rules: [{name: r, limit: 10, per: 1s, priority: on, fairBy: tenant}]", clock);

    @AfterEach
    void stop() {
        service.close();
    }

    private int acquire(String members) {
        return Wire.post(service.port(), "/v1/acquire", "{'rule': 'r'" + members + "}")
                .status();
    }

    @ParameterizedTest
    @ValueSource(strings = {", 'priority': 'critical'", ", 'tenant': 'light'", ", 'key': {'tenant': 'light'}"})
    void aCallThatNamesItsClassOrItsTenantGetsPastAFlood(String members) {
        int served = 0;
        for (int second = 0; second < 6; second++) {
            for (int i = 0; i < 15; i++) {
                acquire("");
            }
            clock.advance(Duration.ofMillis(500));
            served += acquire(members) == 200 ? 1 : 0;
            clock.advance(Duration.ofMillis(510));
        }

        assertThat(served).as("all but the first, which nothing foretold").isEqualTo(5);
    }

    @Test
    void anUnknownClassIsMalformed() {
        assertThat(acquire(", 'priority': 'urgent'")).isEqualTo(400);
    }
}
