package dev.headgate.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.ENGLISH)
            .withZone(ZoneOffset.ofHours(2));
    private static final String TWO_A_MINUTE = "rules: [{name: api, paths: [/api/*], limit: 2, per: 1m, by: ip}]";

    private final StringBuilder log = new StringBuilder();

    @TempDir
    Path directory;

    private void line(String address, long second, String request, int status) {
        log.append("%s - - [%s] \"%s HTTP/1.1\" %d 12\n"
                .formatted(address, TIME.format(START.plusSeconds(second)), request, status));
    }

    private void gets(String address, long... seconds) {
        for (long second : seconds) {
            line(address, second, "GET /api/x", 200);
        }
    }

    private Run replay(String yaml) throws IOException {
        return replay(Files.writeString(directory.resolve("access.log"), log), yaml);
    }

    private Run replay(Path file, String yaml) throws IOException {
        Path config = Files.writeString(directory.resolve("headgate.yaml"), yaml);
        return Run.of("replay", file, "--config", config, "--unreadable", directory.resolve("unreadable"));
    }

    @Test
    void theReportNamesWhoIsLimitedOnTheLogsClock() throws IOException {
        gets("203.0.113.2", 0);
        gets("203.0.113.1", 0, 30, 58, 59, 61, 400_000_000);
        line("203.0.113.1", 400_000_000, "GET /other", 200);

        assertThat(replay(TWO_A_MINUTE).words())
                .contains(
                        "8 requests from 2027-01-01T00:00:00Z",
                        "2 would have been limited (25.00%)",
                        "7 requests from 2 keys",
                        "median 1, p90 4",
                        "203.0.113.1 6 2 4 2027-01-01T00:00:59Z",
                        "Unreadable lines: 0");
    }

    @Test
    void peaksAndRejectionsAgreeWithABruteForceCount() throws IOException {
        Random random = new Random(7);
        List<Long> asked = new ArrayList<>();
        List<Long> admitted = new ArrayList<>();
        long peak = 0;
        for (long second = 0; asked.size() < 3_000; second += random.nextInt(50) == 0 ? 70 : random.nextInt(8)) {
            long now = second;
            gets("203.0.113.1", now);
            asked.add(now);
            peak = Math.max(peak, asked.stream().filter(at -> at > now - 60).count());
            if (admitted.stream().filter(at -> at > now - 60).count() < 2) {
                admitted.add(now);
            }
        }

        assertThat(replay(TWO_A_MINUTE).words())
                .contains(String.format(Locale.ROOT, "203.0.113.1 3,000 %,d %d ", 3_000 - admitted.size(), peak));
    }

    @Test
    void everyUnreadableLineIsCountedAndLocated() throws IOException {
        gets("203.0.113.1", 0);
        log.append("x".repeat(600_000)).append('\n');
        log.append("203.0.113.1 - - [31/Feb/2027:00:00:00 +0000] \"GET / HTTP/1.1\" 200 1\n");
        log.append("203.0.113.1 - - [01/Jan/2027:00:00:00 +0000] \"-\" 400 0\n");
        log.append("\u001b[2Jnoise\n".repeat(12));
        gets("203.0.113.1", 1);
        log.append("203.0.113.1 - - [01/Jan/2027:00:00:00 +0000] \"GET /api/cut");
        Run run = replay(TWO_A_MINUTE);

        assertThat(run.out())
                .contains("2 requests from 2027", "Unreadable lines: 16", "line 2: longer than", "line 3: the time")
                .contains("line 4: no method", "and 6 more")
                .doesNotContain("\u001b");
        assertThat(Files.readAllLines(directory.resolve("unreadable")))
                .hasSize(16)
                .last()
                .asString()
                .startsWith("line 18: cut off");
    }

    @Test
    void aLogCutOffAtAnyByteIsReadOrReported() throws IOException {
        String whole =
                "203.0.113.1 - a [01/Jan/2027:00:00:00 +0000] \"GET /api/\\\"x HTTP/1.1\" 200 1 \"-\" \"a\\\"b\"";
        for (int end = 1; end <= whole.length(); end++) {
            log.append(whole, 0, end).append('\n');
        }
        int unreadable = whole.indexOf("200 ") + 3;

        assertThat(replay(TWO_A_MINUTE.replace("by: ip", "by: \"header:User-Agent\""))
                        .out())
                .contains("Unreadable lines: " + unreadable, (whole.length() - unreadable) + " requests from 2027");
    }

    @Test
    void aByteOrderMarkCrlfAndGzipChangeNothing() throws IOException {
        gets("203.0.113.1", 0, 1, 2);
        Path packed = directory.resolve("access.log.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            out.write(("\uFEFF" + log + "\n").replace("\n", "\r\n").getBytes(UTF_8));
        }

        assertThat(replay(packed, TWO_A_MINUTE).out())
                .contains("1 would have been limited")
                .isEqualTo(replay(TWO_A_MINUTE).out());
    }

    @Test
    void theCombinedFormatGivesUserAgentAndClient() throws IOException {
        log.append("""
                10.0.0.1 - Zo\\xC3\\xAB b [01/Jan/2027:00:00:00 +0000] "GET /a HTTP/2.0" 200 - "-" "say \\"hi\\x22" "203.0.113.5"
                """);

        assertThat(replay("""
                        trustedProxies: [10.0.0.1]
                        dimensions: {user: "header:X-User"}
                        rules:
                          - {name: a, paths: [/*], limit: 1, per: 1m, by: [user, ip, "header:User-Agent"]}
                          - {name: b, paths: [/*], limit: 1, per: 1m, by: api-key}
                          - {name: c, paths: [/*], limit: 1, per: 1m, by: ["form:name", "claim:sub"]}
                        """).out())
                .contains("Zoë b|203.0.113.5|say \"hi\"", "a log has no api-key", "(missing) 203.0.113.5")
                .contains("a log has no form:name", "a log has no claim:sub");
    }

    @Test
    void shadowQueueAndCountRulesAreReplayedAsTheyWork() throws IOException {
        for (int status : new int[] {200, 200, 401, 401}) {
            line("203.0.113.1", 0, "POST /login", status);
        }
        gets("203.0.113.1", 0, 0, 0, 0);

        assertThat(replay("""
                        rules:
                          - {name: login, paths: [/login], limit: 1, per: 1m, by: ip, count: failures}
                          - {name: line, paths: [/api/*], limit: 2, per: 10s, queue: 15s}
                          - {name: trial, paths: [/login], limit: 1, per: 1m, mode: shadow}
                        """).words())
                .contains("1 would have been limited", "2 would have waited", "2 requests from 1 key would be limited");
    }

    @Test
    void aFloodOfKeysStaysWithinMaxKeysAndKeepsTheHeavyOne() throws IOException {
        for (int i = 0; i < 5_000; i++) {
            gets("198.18." + i / 250 + "." + i % 250, i / 100);
            gets("203.0.113.1", i / 100);
        }

        assertThat(replay("maxKeys: 1000\n" + TWO_A_MINUTE).words())
                .contains("203.0.113.1 5,000 4,998 5,000", "more keys than maxKeys (1,000), so 4,001 were closed");
    }

    @Test
    void aLogThatIsOutOfOrderIsPointedOut() throws IOException {
        gets("203.0.113.1", 500, 495, 100);

        assertThat(replay(TWO_A_MINUTE).out()).contains("older than one before them: 1, from line 3 on");
    }

    @Test
    void aVirtualHostInFrontOfTheClientChangesNothing() throws IOException {
        gets("203.0.113.1", 0, 1, 2);
        gets("2001:db8::1", 3);
        String plain = replay(TWO_A_MINUTE).out();
        Path hosted = Files.writeString(
                directory.resolve("hosts.log"), log.toString().replaceAll("(?m)^", "shop.example:443 "));

        assertThat(replay(hosted, TWO_A_MINUTE).out()).isEqualTo(plain).doesNotContain("IP address");
    }

    @Test
    void clientsThatAreNoAddressesArePointedOut() throws IOException {
        gets("203.0.113.1", 0);
        gets("access.log:203.0.113.2", 1);
        gets("client.example", 2);

        assertThat(replay(TWO_A_MINUTE).out()).contains("do not start with an IP address: 2, from line 2 on");
    }

    @Test
    void aFileThatIsNoLogIsExitCode1() throws IOException {
        log.append("{\"remote\": \"203.0.113.1\"}\n");

        assertThat(replay(TWO_A_MINUTE).exitCode()).isEqualTo(1);
        assertThat(replay(directory.resolve("absent"), TWO_A_MINUTE).err()).contains("absent: no such file");
    }
}
