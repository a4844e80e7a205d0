package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.OneNode.admitted;
import static dev.headgate.internal.engine.OneNode.call;
import static dev.headgate.internal.engine.OneNode.perUser;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.config.Settings;
import dev.headgate.time.Clock;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallHeapTest {
    private static final int KEYS = 10_000_000;
    private static final int EVERY_LONG = 100;

    @Test
    void tenMillionKeysSomeOf8KbFitInAQuarterOf256MbAndFreeNobody(@TempDir Path folder) throws Exception {
        OwnJvm.assertSucceeds(SmallHeapTest.class, "-Xmx256m", folder);
    }

    @Test
    void aFloodOfSpentKeysFitsInAQuarterOf256MbAndGivesItBack(@TempDir Path folder) throws Exception {
        OwnJvm.assertSucceeds(SpentFlood.class, "-Xmx256m", folder);
    }

    /** The flood, under default settings. Its long values alone would fill the heap three times. */
    public static void main(String[] args) {
        Settings settings = Settings.builder().build();
        try (var engine = Caller.engine(settings, Clock.system())) {
            Caller plain = Caller.of(engine, perUser("plain", 5).per("1h").build());
            Caller banning =
                    Caller.of(engine, perUser("banning", 5).per("1h").ban("1d").build());
            String padding = "x".repeat(8192);
            for (int i = 0; i < 1000; i++) {
                admitted(5, plain, i + padding);
                admitted(6, banning, "banned" + i);
            }
            int refused = 0;
            for (int i = 0; i < KEYS; i++) {
                String key = i % EVERY_LONG == 0 ? padding + i : "key" + i;
                refused += call(i % 2 == 0 ? plain : banning, key).allowed() ? 0 : 1;
            }
            assertThat(refused).isZero();
            for (int i = 0; i < 1000; i++) {
                assertThat(call(plain, i + padding).allowed()).isFalse();
                assertThat(call(banning, "banned" + i).retryAfter().toHours()).isEqualTo(23);
            }
            assertThat(engine.trackedKeys()).isLessThanOrEqualTo(settings.maxKeys());
            assertThat(liveBytes()).isLessThan(Runtime.getRuntime().maxMemory() / 4);
        }
    }

    /** The serial collector leaves some garbage in place, except at every fourth collection. */
    private static long liveBytes() {
        Runtime runtime = Runtime.getRuntime();
        long least = Long.MAX_VALUE;
        for (int i = 0; i < 4; i++) {
            System.gc();
            least = Math.min(least, runtime.totalMemory() - runtime.freeMemory());
        }
        return least;
    }

    static final class SpentFlood {
        private SpentFlood() {}

        public static void main(String[] args) {
            long maxKeys = Settings.defaults().maxKeys();
            var node = new OneNode(maxKeys);
            Caller limiter = node.limiter(perUser("r", 1));
            assertThat(call(limiter, "first").allowed()).isTrue();
            long before = liveBytes();
            for (int i = 0; i < 50 * maxKeys; i++) {
                call(limiter, "key" + i);
            }
            assertThat(node.engine.tables().forgottenKeys()).isPositive();
            assertThat(liveBytes()).isLessThan(Runtime.getRuntime().maxMemory() / 4);

            node.advanceSeconds(75);
            // The maps keep their tables.
            assertThat(liveBytes() - before).isLessThan(40 * maxKeys);
            assertThat(call(limiter, "first").allowed()).isTrue();
        }
    }
}
