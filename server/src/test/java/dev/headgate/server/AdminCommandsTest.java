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
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
        start("limit: 1");
    }

    private void start(String limit) throws IOException {
        Path config = write(
                "headgate.yaml",
                "{trustedProxies: [127.0.0.1], rules: [{name: search, " + limit + ", per: 1d, by: [user]}]}");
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
    void oneCustomerIsRaisedWhileASaleWaitsAndGoingBackSaysWhatItCancels() {
        assertThat(run(
                                "rules",
                                "apply",
                                raised,
                                "--reason=sale",
                                "--starts-at=2999-03-01T06:00+01:00",
                                "--ends-at=2999-04-01T06:00+02:00")
                        .out())
                .contains("from 2999-03-01T05:00:00Z until 2999-04-01T04:00:00Z");
        assertThat(run("rules", "limit", "search", "@alice", 9, "--reason=contract")
                        .out())
                .contains("overrides.keys.@alice none → 9", "the rules of version 1 stay");
        awaitLimit(9);

        assertThat(run("rules", "rollback", "--to=0", "--reason=over").out())
                .contains("back to version 0; cancels version 2, which was to start at 2999-03-01T05:00:00Z");
        assertThat(run("rules", "history").out())
                .containsSubsequence("Version 3", "cancels", "Version 2", "Version 1", "limit 1 → 2", "Version 0");
    }

    @Test
    void theManualsCommandRaisesOneCustomer() {
        assertThat(recipe("raise.sh")).contains("overrides.keys.bigco none → 100");
    }

    @Test
    void getNamesANodeThatDoesNotFollowTheRelease() throws IOException {
        run("rules", "apply", write("fixed.yaml", "rules: [{name: search, algorithm: fixed-window}]"), "--reason=r");
        service.close();
        start("limit: 1, algorithm: token-bucket, burst: 2");
        assertThat(run("rules", "get").err()).contains("does not follow version 1");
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
    void theManualsRecipeBlocksARangeAndLiftsIt() {
        assertThat(recipe("block.sh")).contains("Blocked for 2h: 203.0.113.0/24", "ada scraping the catalogue");

        Wire.Answer refused = check("203.0.113.7");
        assertThat(refused.status()).isEqualTo(429);
        assertThat(Long.parseLong(refused.headers().get("Retry-After"))).isBetween(7_100L, 7_200L);
        assertThat(check("203.0.114.7").status()).isEqualTo(200);

        assertThat(recipe("lift.sh")).contains("Lifted: 203.0.113.0/24");
        assertThat(check("203.0.113.7").status()).isEqualTo(200);
        assertThat(run("blocks", "list").out()).contains("Nothing is blocked");
    }

    @Test
    void aKeyIsBlockedAndLifted() {
        assertThat(run("blocks", "add", "@alice", "--for", "1h", "--reason", "r")
                        .err())
                .contains("For a key, add --rule");
        run("blocks", "add", "--rule", "search", "@alice", "--for", "1h", "--reason", "abuse");
        assertThat(search().status()).isEqualTo(429);
        assertThat(run("blocks", "list").words()).contains("@alice search ");

        run("blocks", "lift", "--rule", "search", "@alice", "--reason", "sorry");
        assertThat(search().status()).isEqualTo(200);
        assertThat(run("blocks", "lift", "--rule", "search", "@alice", "--reason", "again")
                        .exitCode())
                .isEqualTo(2);
    }

    @Test
    void aLongFileOfRangesIsBlockedWholeOrNotAtAll() throws IOException {
        String ranges = IntStream.range(0, 1_001)
                .mapToObj(i -> "10.%d.%d.0/24 # entry %d".formatted(i / 256, i % 256, i))
                .collect(Collectors.joining("\r\n", "# a list\n\n", "\n"));

        Run bad = run("blocks", "add", "--file", write("bad", ranges + "10.1"), "--for", "1d", "--reason", "r");
        assertThat(bad.err()).contains("'10.1' is not an address");
        assertThat(check("10.0.0.1").status()).isEqualTo(200);
        run("blocks", "add", "--file", write("good", ranges), "--for", "1d", "--reason", "r");
        assertThat(run("blocks", "list").out().lines()).hasSize(1 + 1_001);
    }

    /** Runs the commands of a block of the manual, and returns their output. */
    private String recipe(String name) {
        Pattern word = Pattern.compile("\"[^\"]*\"|\\S+");
        return Manual.file("recipes.md", name)
                .lines()
                .map(line -> run(word.matcher(line)
                                .results()
                                .skip(1)
                                .map(found -> found.group().replace("\"", ""))
                                .toArray())
                        .words())
                .collect(Collectors.joining());
    }

    private Wire.Answer check(String client) {
        return Wire.get(
                service.port(),
                "/check",
                "X-Forwarded-Method: GET",
                "X-Forwarded-Uri: /",
                "X-Forwarded-For: " + client);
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
