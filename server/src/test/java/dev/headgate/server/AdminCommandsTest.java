package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.admin.Role;
import dev.headgate.server.service.Service;
import dev.headgate.testbed.Poll;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that call the admin API, against a real server. */
class AdminCommandsTest {
    private static final String EDITOR = "an-editors-secret";
    private static final String VIEWER = "a-viewers-secret";

    @TempDir
    Path directory;

    private Service service;
    private Path raised;

    @BeforeEach
    void start() throws IOException {
        Path config = write("headgate.yaml", "rules: [{name: search, limit: 1, per: 1d, by: [user]}]");
        raised = write("raised.yaml", "\uFEFFrules:\r\n  - {name: search, limit: 2}\r\n");
        write("token", EDITOR + "\n");
        Access admins = Access.none().token("ada", Role.EDITOR, EDITOR).token("vic", Role.VIEWER, VIEWER);
        service = Servers.start(Headgate.builder().config(config), null, admins);
    }

    @AfterEach
    void stop() {
        service.close();
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private Run run(Object... arguments) {
        Stream<String> where =
                Stream.of("--url=http://127.0.0.1:" + service.port(), "--token-file=" + directory.resolve("token"));
        return Run.of(Stream.concat(Stream.of(arguments), where).toArray());
    }

    private Wire.Answer search() {
        return Wire.post(service.port(), "/v1/acquire", "{'rule': 'search', 'key': '@alice'}");
    }

    private void awaitLimit(int limit) {
        Poll.until("the limit is " + limit, () -> search().json().get("limit").asInt() == limit);
    }

    @Test
    void rulesAreComparedAppliedAndRolledBack() {
        assertThat(run("rules", "diff", raised).out()).contains("changed search", "limit: 1 -> 2");
        assertThat(run("rules", "get").out()).contains("Version 0", "rules: []");

        assertThat(run("rules", "apply", raised, "--reason", "a sale").out())
                .contains("limit: 1 -> 2", "Version 1: publish by ada", "a sale");
        awaitLimit(2);

        assertThat(run("rules", "rollback", "--reason", "over").out()).contains("Version 2: rollback");
        awaitLimit(1);
    }

    @Test
    void whatGetPrintsCanBeAppliedAgain() throws IOException {
        run("rules", "apply", raised, "--reason", "first");
        Path fetched = write("fetched.yaml", run("rules", "get").out());

        assertThat(run("rules", "diff", fetched).out()).contains("No changes");
    }

    @Test
    void aCanaryIsPromoted() {
        assertThat(run("rules", "apply", raised, "--reason", "try", "--canary", 10)
                        .out())
                .contains("for 10% of keys");
        assertThat(search().json().get("limit").asInt()).isIn(1, 2);

        assertThat(run("rules", "promote", "--reason", "fine").out()).contains("for 100% of keys");
        awaitLimit(2);
    }

    @Test
    void topShowsABusyKeyAndResetFreesIt() {
        Poll.until("the key is listed", () -> {
            Stream.generate(this::search).limit(50).forEach(answer -> {});
            return run("top", "--rule", "search").words().contains("search @alice ");
        });
        assertThat(search().status()).isEqualTo(429);

        assertThat(run("reset", "search", "@alice", "--reason", "a ticket").exitCode())
                .isZero();
        assertThat(search().status()).isEqualTo(200);
    }

    @Test
    void eachKindOfFailureHasItsExitCode() throws IOException {
        Run invalid = run("rules", "apply", write("bad.yaml", "rules: [{name: search, limt: 2}]"), "--reason", "x");
        assertThat(invalid.exitCode()).isEqualTo(2);
        assertThat(invalid.err()).contains("line 1", "did you mean 'limit'");
        assertThat(run("rules", "apply", raised, "--reason", "x", "--base-version", 7)
                        .exitCode())
                .isEqualTo(3);

        write("token", VIEWER);
        assertThat(run("rules", "get").exitCode()).isZero();
        assertThat(run("rules", "apply", raised, "--reason", "x").exitCode()).isEqualTo(1);
        write("token", "nobody-has-this-one");
        assertThat(run("top").err()).contains("valid admin token");
    }

    @Test
    void theRootLeadsToTheDashboard() {
        String dashboard = Wire.get(service.port(), "/").headers().get("Location");

        assertThat(Wire.get(service.port(), dashboard).body()).contains("<html");
        assertThat(Wire.get(service.port(), dashboard + "api/session").status()).isEqualTo(401);
    }
}
