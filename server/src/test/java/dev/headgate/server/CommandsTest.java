package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
    @TempDir
    Path directory;

    private Path config(String yaml) throws IOException {
        return Files.writeString(directory.resolve("headgate.yaml"), yaml);
    }

    @Test
    void helpNamesEveryCommandAndExitCode() {
        assertThat(Run.of("--help").out())
                .contains("serve", "validate", "explain", "replay", "rules", "top", "reset", "Exit codes");
        assertThat(Run.of("rules", "apply", "--help").out()).contains("--canary", "--reason", "--url");
    }

    @Test
    void aSlipOnTheCommandLineIsExitCode2() {
        assertThat(new Run[] {
                    Run.of(), Run.of("rules"), Run.of("validate"), Run.of("serv"), Run.of("serve", "--port", 70_000)
                })
                .allSatisfy(run -> assertThat(run.exitCode() + " " + run.err()).startsWith("2 error: "));
    }

    @Test
    void theManualsFileIsValidWithNoWarning() throws IOException {
        Run run = Run.of("validate", config(Manual.file("headgate.yaml")));

        assertThat(run.exitCode()).isZero();
        assertThat(run.err()).isEmpty();
        assertThat(run.words()).contains("login POST /login 5 per 1m by ip", "exports calls by name 2 at once by user");
    }

    @Test
    void anInvalidFileIsExitCode2WithItsLine() throws IOException {
        Path file = config("rules:\n  - {name: a, paths: [/*], limit: 1, per: soon}\n");

        assertThat(new Run[] {
                    Run.of("validate", file),
                    Run.of("serve", "--port", 0, "--config", file),
                    Run.of("explain", "GET", "/", "--config", file)
                })
                .allSatisfy(
                        run -> assertThat(run.exitCode() + " " + run.err()).startsWith("2 error: " + file + " line 2"));
    }

    @Test
    void validateWarnsOfWhatAGatewayCannotSupply() throws IOException {
        Run run = Run.of(
                "validate", config("rules: [{name: a, paths: [/*], limit: 1, per: 1m, by: user, count: failures}]"));

        assertThat(run.exitCode()).isZero();
        assertThat(run.err()).contains("trustedProxies is empty", "knows no principal", "how or when a request ends");
    }

    @Test
    void explainFollowsConditionsAndValidateSaysWhatAGatewayCannotKnow(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("headgate.yaml"), """
                trustedProxies: [127.0.0.1]
                rules:
                  - {name: guests, paths: [/*], limit: 1, per: 1m, when: {authenticated: false}}
                  - {name: shop, paths: [/*], limit: 1, per: 1m, when: {hosts: shop.example}, unless: {roles: admin}}
                  - {name: bots, paths: [/*], limit: 1, per: 1m, when: {headers: {User-Agent: '*bot'}, ranges: 10.0.0.0/8}}
                """).toString();

        assertThat(Run.of("explain", "GET", "https://shop.example/", "--config", file)
                        .out())
                .containsSubsequence("guests", "shop", "left out", "bots");
        assertThat(Run.of(
                                "explain",
                                "GET",
                                "https://shop.example/",
                                "--role",
                                "admin",
                                "--ip",
                                "10.0.0.1",
                                "-H",
                                "user-agent: a bot",
                                "--config",
                                file)
                        .out())
                .containsSubsequence("bots", "left out", "guests", "unless {roles admin}");
        assertThat(Run.of("validate", file).err())
                .contains("line 3: rule 'guests': when: /check knows no principal", "unless: /check knows no roles")
                .doesNotContain("bots");
    }

    @Test
    void validateWarnsThatAGatewayHasNeitherBodiesNorClaims() throws IOException {
        Run run = Run.of("validate", config("""
                dimensions: {plan: "claim:tier"}
                rules: [{name: a, paths: [/*], limit: 1, per: 1m, by: "json:/email", overrides: {plans: {pro: 9}}}]
                """));

        assertThat(run.err()).contains("sees no body, so json:/email is", "verifies no token, so plan is");
    }

    @Test
    void explainPrintsThePlanInItsOrder() throws IOException {
        Path file = config("""
                rules:
                  - {name: key, paths: [/api/*], limit: 10, per: 1m, by: api-key}
                  - {name: site, paths: [/*], limit: 1000, per: 1s}
                  - {name: address, paths: [/api/*], limit: 50, per: 1m, by: ip}
                  - {name: writes, paths: [/api/*], methods: POST, limit: 5, per: 1m}
                """);

        assertThat(Run.of("explain", "get", "/x/../api//orders?a", "--config", file)
                        .words())
                .containsSubsequence("GET /api/orders", "1 address", "together", "2 site 1,000 per 1s", "3 key")
                .doesNotContain("writes");
        assertThat(Run.of("explain", "/api", "GET", "--config", file).exitCode())
                .isEqualTo(2);
    }

    @Test
    void aTakenPortIsExitCode1() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Run run = Run.of("serve", "--port", taken.getLocalPort(), "--config", config("rules: []"));

            assertThat(run.exitCode()).isEqualTo(1);
            assertThat(run.err()).contains(":" + taken.getLocalPort(), "--port").hasLineCount(1);
        }
    }
}
