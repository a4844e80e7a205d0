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
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    private Run replay(String yaml, String... options) throws IOException {
        return replay(Files.writeString(directory.resolve("access.log"), log), yaml, options);
    }

    private Run replay(Path file, String yaml, String... options) throws IOException {
        Path config = Files.writeString(directory.resolve("headgate.yaml"), yaml);
        Object[] always = {"replay", file, "--config", config, "--unreadable", directory.resolve("unreadable")};
        return Run.of(Stream.concat(Stream.of(always), Stream.of(options)).toArray());
    }

    @Test
    void aCalendarRulesPeakIsThatOfOnePeriodInItsZone() throws IOException {
        long midnightInBerlin = 31 * 86_400 - 3_600;
        gets("203.0.113.1", 0, midnightInBerlin - 2, midnightInBerlin - 1, midnightInBerlin, midnightInBerlin + 1);

        assertThat(replay("rules: [{name: plan, paths: [/api/*], limit: 2, calendar: month, zone: Europe/Berlin}]")
                        .words())
                .contains("1 would have been limited", "of a key in a calendar month: median 3", "highest 3");
    }

    @Test
    void theReportNamesWhatALogCannotTellOfTermsTenantsAndCapacity() throws IOException {
        gets("203.0.113.1", 0, 1, 2);

        assertThat(replay("""
                rules:
                  - {name: plan, paths: [/api/*], limit: 2, calendar: month, limitFrom: contract, anchor: day, by: ip}
                  - {name: pool, paths: [/api/*], limit: 100, per: 1m, fairBy: 'header:X-Org'}
                  - {name: database, paths: [/api/*], algorithm: adaptive}
                """).words())
                .contains(
                        "1 would have been limited",
                        "limitFrom was not called",
                        "anchor was not called",
                        "the log has no header:x-org, so fairBy",
                        "not judged")
                .doesNotContain("would have waited");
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
                .contains("Zoë b|203.0.113.5|say \"hi\"", "the log has no api-key", "(missing) 203.0.113.5")
                .contains("the log has no form:name", "the log has no claim:sub");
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
    void linesThatAreOutOfOrderWithinEachMinuteGiveTheReportOfTheSortedLog() throws IOException {
        Random random = new Random(3);
        for (int second = 0; second < 1_200; second++) {
            for (int i = random.nextInt(10); i > 0; i--) {
                gets("203.0.113." + random.ints(2, 0, 30).min().orElseThrow(), second);
            }
        }
        String yaml = "rules: [{name: api, paths: [/api/*], limit: 5, per: 10s, by: ip}]";
        Run sorted = replay(yaml, "--top", "0");
        List<String> lines = new ArrayList<>(log.toString().lines().toList());
        Collections.shuffle(lines, random);
        lines.sort(Comparator.comparing(line -> line.replaceAll(".*\\[|:\\d\\d \\+.*", "")));
        log.replace(0, log.length(), String.join("\n", lines));

        assertThat(sorted.out()).contains("would have been limited").doesNotContain("(0.00%)");
        // The smallest buffer holds less than half of the log.
        assertThat(replay(yaml, "--top", "0", "--buffer", "1").out()).isEqualTo(sorted.out());
    }

    @Test
    void aLogThatTheBufferCannotPutInOrderGetsNoFigures() throws IOException {
        gets("203.0.113.1", LongStream.range(100, 3_100).toArray());
        gets("203.0.113.2", 0, 1, 2);
        Run run = replay(TWO_A_MINUTE, "--buffer", "1");

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out()).doesNotContain("limited", "peak");
        assertThat(run.err()).contains("out of order", "3, from line 3,001 on", "--buffer");
        assertThat(replay(TWO_A_MINUTE).words()).contains("3,003 requests", "203.0.113.2 3 1 3");
        assertThat(replay(TWO_A_MINUTE, "--buffer", "2000000000").err()).contains("--buffer must be from 1 to");
    }

    @Test
    void oneLineFromTheFarFutureHoldsNoOtherUp() throws IOException {
        gets("203.0.113.2", 400_000_000);
        gets("203.0.113.1", LongStream.range(0, 3_000).map(i -> 30 * i).toArray());

        assertThat(replay(TWO_A_MINUTE, "--buffer", "1").out()).contains("3,001 requests", "\n0 would have been");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\r", "\r\n", "\n\r"})
    void everyKindOfLineEndGivesTheSameReport(String end) throws IOException {
        gets("203.0.113.1", LongStream.range(0, 4_000).toArray());
        Path other =
                Files.writeString(directory.resolve("other.log"), log.toString().replace("\n", end));

        assertThat(replay(other, TWO_A_MINUTE).out())
                .isEqualTo(replay(TWO_A_MINUTE).out());
    }

    @Test
    void logsThatAreJoinedWithNoNewlineLoseNoRequest() throws IOException {
        String line = "203.0.113.1 - - [01/Jan/2027:00:00:00 +0000] \"GET /api/x HTTP/1.1\" 200 1 \"-\" \"a\\\"b\"";
        String json = "{\"time\": 1798761600, \"ip\": \"203.0.113.1\", \"request\": \"GET /api/}{\", \"status\": 200}";
        log.append(line + line + "\uFEFF" + line + "\n" + json + json + "\uFEFF" + json);

        assertThat(replay(TWO_A_MINUTE).out()).contains("6 requests from 1 key", "Unreadable lines: 0");
    }

    @Test
    void aRequestThatRunsIntoALineThatWasCutOffAnywhereIsCountedAsUnreadable() throws IOException {
        String line = "203.0.113.1 - - [01/Jan/2027:00:00:00 +0000] \"GET /api/x HTTP/1.1\" 200 12 \"-\" \"curl\" 0.5";
        String second = line.replace("203.0.113.1", "198.51.100.2");
        for (int end = line.indexOf("- -"); end <= line.length(); end++) {
            log.append(line, 0, end).append(second).append('\n');
        }
        replay(TWO_A_MINUTE);
        long reported = Files.readAllLines(directory.resolve("unreadable")).stream()
                .map(cause -> cause.substring(0, cause.indexOf(':')))
                .distinct()
                .count();

        // The two that end in a closing quote are read.
        assertThat(reported).isEqualTo(log.toString().lines().count() - 2);
    }

    @Test
    void aClientCannotPassItsUserAgentOffAsASecondRequest() throws IOException {
        String start = "203.0.113.1 - - [01/Jan/2027:00:00:00 +0000] ";
        log.append(start + "\"GET /api/x HTTP/1.1\" 200 1 \"" + start + "\" \"" + start + "\\\"GET /api/y\\\" 200 1\"");

        assertThat(replay(TWO_A_MINUTE).out()).contains("1 request from 1 key", "Unreadable lines: 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "01/Jan/2027:01:00:00.%03d +0100",
                "2027-01-01T00:00:00.%03d000Z",
                "2026-12-31T19:00:00.%03d-05:00",
                "2027-01-01 01:00:00.%03d +0100",
                "2027-01-01 00:00:00.%03d",
                "1798761600.%03d",
                "1798761600%03d",
                "1798761600%03d000",
                "1798761600%03d000000",
                "1.798761600%03de+09"
            })
    void partsOfASecondCount(String time) throws IOException {
        for (int millis : new int[] {450, 0, 150, 300, 750, 760}) {
            log.append("203.0.113.1 - - [" + time.formatted(millis) + "] \"GET /api/x HTTP/1.1\" 200 1\n");
        }

        assertThat(replay("rules: [{name: api, paths: [/api/*], limit: 1, per: 100ms, by: ip}]")
                        .words())
                .contains("from 2027-01-01T00:00:00Z to 2027-01-01T00:00:00.760Z", "\n1 would have been limited")
                .contains("in 100ms", "203.0.113.1 6 1 2 2027-01-01T00:00:00.760Z")
                .doesNotContain("too strict");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'msec': '1798761600.25', 'remote_addr': '203.0.113.1', 'request': 'POST /api/é?a=b HTTP/1.1',"
                        + " 'status': '401', 'host': 'shop.example', 'http_x_user': 'zoë', 'http_user_agent': 'curl'}",
                "{'ts': 1798761600.25, 'request': {'client_ip': '203.0.113.1', 'method': 'POST', 'uri': '/api/%C3%A9',"
                        + " 'host': 'shop.example:443', 'headers': {'User-Agent': ['curl'], 'X-User': ['zoë']}},"
                        + " 'user_id': '', 'status': 401}",
                "{'StartUTC': '2027-01-01T00:00:00.25Z', 'time': '2027-01-01T00:00:01Z', 'ClientHost': '203.0.113.1',"
                        + " 'RequestMethod': 'POST', 'RequestPath': '/api/é', 'RequestHost': 'shop.example',"
                        + " 'DownstreamStatus': 401, 'ClientUsername': 'zo\\u00eb', 'request_User-Agent': 'curl'}",
                "{'start_time': '2027-01-01T00:00:00.250Z', 'downstream_remote_address': '203.0.113.1:4711',"
                        + " 'method': 'POST', 'path': '/api/é', 'authority': 'shop.example', 'response_code': 401,"
                        + " 'user_agent': 'curl', 'x_user': 'zoë', 'upstream_host': null}"
            })
    void theUsualJsonLogsAreReadAsTheyAre(String line) throws IOException {
        log.append((line.replace('\'', '"') + "\n").repeat(2));

        assertThat(replay("""
                        dimensions: {user: "header:X-User"}
                        rules:
                          - {name: a, paths: [/api/é], methods: [POST], limit: 1, per: 1m, count: failures,
                             by: [ip, user, host, "header:User-Agent"]}
                        """).words())
                .contains("203.0.113.1|zoë|shop.example|curl 2 1 2 2027-01-01T00:00:00.250Z", "Unreadable lines: 0")
                .doesNotContain("has no", "IP address");
    }

    @Test
    void aJsonLogsOwnNamesAreGivenAsFields() throws IOException {
        String line = "{'at': 1798761600, 'c': {'addr': '203.0.113.1'}, 'verb': 'GET', 'p': '/api/x', 'code': 200,"
                + " 'request': 'an id', 'org': 'acme'}\n";
        log.append((line + line + "{'at': 1798761600, 'p': \n{'at': 5, 'p': '/', 'code': 200}").replace('\'', '"'));
        String yaml = """
                dimensions: {tenant: "header:X-Tenant"}
                rules: [{name: api, paths: [/api/*], limit: 1, per: 1m, by: [ip, tenant]}]
                """;
        String[] fields = Stream.of(
                        "time=at", "ip=c.addr", "method=verb", "url=p", "status=code", "header:X-Tenant=org")
                .map("--field="::concat)
                .toArray(String[]::new);

        assertThat(replay(yaml, fields).words())
                .contains("203.0.113.1|acme 2 1 2", "line 3: not one whole JSON object", "line 4: the year");
        assertThat(replay(yaml).out()).contains("line 1: no time; name its member with --field time=NAME");
        assertThat(replay(yaml, "--field", "tme=at").err()).contains("'tme' is neither header:NAME nor one of");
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

        assertThat(replay(TWO_A_MINUTE).out()).contains("is no IP address: 2, from line 2 on");
    }

    @Test
    void aFileThatIsNoLogIsExitCode1() throws IOException {
        log.append("{\"remote\": \"203.0.113.1\"}\n");

        assertThat(replay(TWO_A_MINUTE).exitCode()).isEqualTo(1);
        assertThat(replay(directory.resolve("absent"), TWO_A_MINUTE).err()).contains("absent: no such file");
    }
}
