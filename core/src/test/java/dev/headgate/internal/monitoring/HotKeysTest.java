package dev.headgate.internal.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.fleet.Overview.HotKey;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HotKeysTest {
    private final HotKeys keys = new HotKeys();

    @Test
    void heavyKeysStandOutOfAMillionLightOnes() {
        var random = new Random(1);
        for (int period = 0; period < 30; period++) {
            for (int sample = 0; sample < 128; sample++) {
                int dice = random.nextInt(100);
                keys.add("api", dice < 20 ? "whale" : dice < 25 ? "seal" : "user-" + random.nextInt(1_000_000));
            }
            keys.endPeriod(2, rule -> 200_000);
        }
        assertThat(keys.top()).extracting(HotKey::key).containsExactly("whale", "seal");
        assertThat(keys.top().get(0).perSecond()).isBetween(17_000.0, 23_000.0);
    }

    @Test
    void theListIsBoundedAndFades() {
        for (int i = 0; i < 10_000; i++) {
            keys.add("api", "user-" + i);
        }
        keys.endPeriod(2, rule -> 10_000);
        assertThat(keys.top()).hasSize(HotKeys.SHOWN);
        for (int period = 0; period < 15; period++) {
            keys.endPeriod(2, rule -> 0);
        }
        assertThat(keys.top()).isEmpty();
    }
}
