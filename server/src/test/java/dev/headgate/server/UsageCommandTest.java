package dev.headgate.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.admin.Role;
import dev.headgate.server.service.Service;
import dev.headgate.time.FakeClock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The export, from the command line through the admin API. */
class UsageCommandTest {
    private static final String VIEWER = "a-viewers-secret";
    private static final String JANUARY = ",2027-01-01T00:00:00Z,2027-02-01T00:00:00Z,";

    private final FakeClock clock = new FakeClock(Instant.parse("2027-01-20T12:00:00Z"));

    @TempDir
    Path directory;

    private Service service;

    @BeforeEach
    void start() throws IOException {
        Path config = Files.writeString(directory.resolve("headgate.yaml"), """
                rules:
                  - {name: plan, limit: 1000, calendar: month, by: [tenant]}
                  - {name: burst, limit: 10, per: 1s}
                """);
        Files.writeString(directory.resolve("token"), VIEWER);
        service = Servers.start(
                Headgate.builder().config(config).clock(clock),
                null,
                Access.none().token("vic", Role.VIEWER, VIEWER));
    }

    @AfterEach
    void stop() {
        service.close();
    }

    private Run usage(int port, Object... arguments) {
        Stream<String> command =
                Stream.of("usage", "--url=http://127.0.0.1:" + port, "--token-file=" + directory.resolve("token"));
        return Run.of(Stream.concat(command, Stream.of(arguments)).toArray());
    }

    private void charge(String key, long cost) {
        service.headgate().limit("plan").charge(key, cost);
    }

    @Test
    void eachPeriodIsExportedWithEveryKeyOnce() throws IOException {
        for (int i = 1; i <= 3000; i++) {
            charge("tenant-" + i, i);
        }
        clock.advance(Duration.ofDays(15));
        charge("tenant-7", 2);

        Run previous = usage(service.port(), "plan", "--previous");

        List<JsonNode> rows = new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(previous.out())
                .readAll();
        assertThat(rows)
                .hasSize(3000)
                .doesNotHaveDuplicates()
                .allMatch(row -> row.get("key").asText().equals("tenant-" + row.get("used")));
        assertThat(previous.err()).contains("Exported 3,000 keys.");
        assertThat(usage(service.port(), "plan").out())
                .isEqualTo("{'key':'tenant-7','start':'2027-02-01T00:00:00Z','end':'2027-03-01T00:00:00Z','used':2}\n"
                        .replace('\'', '"'));
    }

    @Test
    void inCsvAKeyStaysTextInASpreadsheet() throws IOException {
        List<String> changed = List.of("=1+1", "+49301234", "-x", "@SUM(A1)", "00123", "1e5", "TRUE", "MARCH1", "'x");
        changed.forEach(key -> charge(key, 5));
        charge("Müller, \"Söhne\"", 5);
        Path file = directory.resolve("usage.csv");

        Run run = usage(service.port(), "plan", "--csv", "-o", file);

        assertThat(run.err()).contains("Exported 10 keys.");
        assertThat(Files.readAllLines(file))
                .startsWith("\uFEFFkey,start,end,used")
                .contains("\"Müller, \"\"Söhne\"\"\"" + JANUARY + 5)
                .containsAll(changed.stream()
                        .map(key -> "\"'" + key + '"' + JANUARY + 5)
                        .toList());
    }

    @Test
    void aRuleThatCannotBeExportedIsNamed() {
        for (String rule : List.of("burst", "plna")) {
            Run run = usage(service.port(), rule);

            assertThat(run.exitCode()).isEqualTo(2);
            assertThat(run.err()).contains(rule);
            assertThat(run.out()).isEmpty();
        }
    }

    @Test
    void anExportThatBreaksOffFailsAndLeavesTheLastFileAlone() throws IOException {
        HttpServer failing = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        failing.createContext("/", exchange -> {
            exchange.getResponseHeaders().set("Content-Type", "application/jsonl");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("{}\n".getBytes(UTF_8));
            exchange.getResponseBody().flush();
            throw new IOException("thrown on purpose");
        });
        failing.start();
        Path file = Files.writeString(directory.resolve("usage.jsonl"), "last month");
        try {
            assertThat(usage(failing.getAddress().getPort(), "plan", "-o", file).exitCode())
                    .isEqualTo(1);
        } finally {
            failing.stop(0);
        }

        assertThat(file).hasContent("last month");
        assertThat(directory).isDirectoryNotContaining("glob:**.part");
    }
}
