package dev.headgate;

import static dev.headgate.UsageByKeyTest.used;
import static dev.headgate.fleet.PeriodUsage.Which.CURRENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.time.FakeClock;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A node in a process of its own. Its clock stands still, so that no month ends; its disk is written in real time. */
@Timeout(120)
class KilledNodeTest {
    private static final int KEYS = 2_000;
    private static final Duration REPORT_INTERVAL = Duration.ofSeconds(5);

    @TempDir
    Path history;

    private static Headgate start(Path history) {
        return Headgate.builder()
                .configText("rules: [{name: plan, limit: 1000000, by: [user], calendar: month}]")
                .settings(settings -> settings.history(history))
                .clock(new FakeClock())
                .build();
    }

    /** Uses each key once a round, and prints each round's number with what it has to say of itself. */
    public static void main(String[] args) {
        Headgate headgate = start(Path.of(args[0]));
        for (int round = 1; !System.out.checkError(); round++) {
            for (int key = 0; key < KEYS; key++) {
                headgate.tryAcquire("plan", "customer" + key);
            }
            long used = 1_000_000 - headgate.quota("plan", "customer7").remaining();
            System.out.println(round + " " + used + " " + headgate.health().problems());
            LockSupport.parkNanos(20_000_000);
        }
    }

    private Process child(String mostBlocks) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ProcessBuilder(
                        "sh",
                        "-c",
                        "ulimit -f " + mostBlocks + " && exec \"$@\"",
                        "sh",
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName(),
                        history.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private static long round(String line) {
        return Long.parseLong(line.split(" ", 2)[0]);
    }

    @Test
    void aNodeKeepsOthersOutAndAfterKillIsShortByLessThanAReportInterval() throws Exception {
        Process child = child("unlimited");
        long last;
        long old;
        try (BufferedReader rounds = child.inputReader(UTF_8)) {
            old = round(rounds.readLine());
            long deadline = System.nanoTime() + REPORT_INTERVAL.toNanos();
            assertThatThrownBy(() -> start(history)).hasMessageContaining("another running limiter keeps its usage");
            // On an idle machine the file is there much sooner, and the test need not wait for the whole interval.
            do {
                last = round(rounds.readLine());
            } while (System.nanoTime() < deadline && bytes() < 2 * 30 * KEYS);
            child.toHandle().destroyForcibly();
            for (String line; (line = rounds.readLine()) != null; ) {
                last = round(line);
            }
        } finally {
            child.destroyForcibly().waitFor();
        }

        long most = last + 1;
        try (Headgate headgate = start(history)) {
            assertThat(used(headgate, CURRENT).values()).hasSize(KEYS).allMatch(used -> used >= old && used <= most);
            assertThat(headgate.health().problems()).isEmpty();
        }
    }

    private long bytes() {
        return Arrays.stream(history.toFile().listFiles())
                .mapToLong(File::length)
                .sum();
    }

    @Test
    void onAFullDiskLimitsHoldTheNodeSaysSoAndWhatWasWrittenOpens() throws Exception {
        Process child = child("20");
        try (BufferedReader rounds = child.inputReader(UTF_8)) {
            String line = rounds.lines()
                    .filter(each -> each.contains("cannot write its usage"))
                    .findFirst()
                    .orElseThrow();

            assertThat(line).startsWith(round(line) + " " + round(line) + " ").contains(history.toString());
        } finally {
            child.destroyForcibly().waitFor();
        }

        try (Headgate headgate = start(history)) {
            assertThat(used(headgate, CURRENT)).hasSizeBetween(100, KEYS - 1);
        }
    }
}
