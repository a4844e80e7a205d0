package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginTest {
    private static final String LOGIN =
            "{name: login, paths: [/login], limit: 5, per: 15m, by: [user], count: failures, %s}";

    @TempDir
    Path history;

    private Trial site;

    @AfterEach
    void close() {
        site.close();
    }

    @ParameterizedTest
    @CsvSource({"0, 6", "4, 2"})
    void correctLoginsAtOnceWaitForEachOtherAndEarnNoBan(int failures, int atOnce) {
        open("ban: 1h");
        IntStream.range(0, failures).forEach(i -> login(401));
        var attempts = Stream.generate(Attempt::new).limit(atOnce).toList();

        assertThat(attempts.get(atOnce - 1).decided).isNotDone();
        attempts.forEach(attempt -> assertThat(attempt.end(200)).isEqualTo(200));
        assertThat(login(200)).isEqualTo(200);
    }

    @Test
    void twentyWrongPasswordsAtOnceGetFiveTriesAndThenTheBan() {
        open("ban: 1h");
        var attempts = Stream.generate(Attempt::new).limit(20).toList();

        assertThat(attempts.stream().map(attempt -> attempt.end(401)).toList())
                .filteredOn(status -> status == 401)
                .hasSize(5);
        assertThat(blocked()).isEqualTo(Duration.ofHours(1));
    }

    @Test
    void loginsThatTakeTooLongKeepOthersOutOnlyForAMoment() {
        open("ban: 1h");
        var attempts = Stream.generate(Attempt::new).limit(6).toList();
        site.clock.advance(Duration.ofSeconds(3));

        assertThat(attempts.get(5).decided.getNow(null).headers()).containsEntry("Retry-After", "1");
        assertThat(blocked()).isZero();
    }

    @Test
    void anErrorOfTheServerIsNeitherAFailureNorASuccess() {
        open("ban: 1h, resetOnSuccess: true");
        login(401);

        assertThat(IntStream.range(0, 20).map(i -> login(503))).containsOnly(503);
        assertThat(site.headgate.quota("login", "ada").remaining()).isEqualTo(4);
    }

    @Test
    void failureWhenTellsARedirectToTheFormFromOneToTheHomePage() {
        open("failureWhen: [{statuses: [401]}, {statuses: [3xx], location: '*error*'}]");
        site.send("POST", "/login", 302, "/login?error", "user", "ada");
        site.send("POST", "/login", 302, "/home", "user", "ada");
        login(401);
        login(400);

        assertThat(site.headgate.quota("login", "ada").remaining()).isEqualTo(3);
    }

    @Test
    void aSuccessWipesFailuresButALookAtTheFormOrAMissingNameDoesNot() {
        open("resetOnSuccess: true");
        login(401);
        site.get("/login", "user", "ada");
        assertThat(site.headgate.quota("login", "ada").remaining()).isEqualTo(4);
        login(302);
        assertThat(site.headgate.quota("login", "ada").remaining()).isEqualTo(5);

        assertThat(IntStream.range(0, 12)
                        .map(i -> site.send("POST", "/login", i % 2 == 0 ? 401 : 200, null)
                                .status()))
                .endsWith(429, 429);
    }

    @Test
    void aRequestThatChecksNoPasswordWipesNothing() {
        open("resetOnSuccess: true");
        login(401);
        login(308);
        Visit unreached =
                site.headgate.http().begin(new Trial.Sent("POST", "/login", Map.of("user", "ada"), site.peer));
        unreached.decide(Phase.UNREACHED, null);
        unreached.finish(302, "/form");

        assertThat(site.headgate.quota("login", "ada").remaining()).isEqualTo(4);
    }

    @Test
    void invisibleCharactersBuyNoFreshCounter() {
        open("fold: true");
        site.send("POST", "/login", 401, null, "user", "A\u200Bda\u00AD");

        assertThat(site.headgate.quota("login", "ada").remaining()).isEqualTo(4);
    }

    @Test
    void anotherRulesRefusalIsNoFailure() {
        site = new Trial(
                history,
                LOGIN.formatted("ban: 1h").replace("user", "ip") + ", {name: site, paths: [/*], limit: 1, per: 10s}");
        site.get("/other");

        assertThat(IntStream.range(0, 6).map(i -> login(200))).containsOnly(429);
        assertThat(site.headgate.quota("login", site.peer).remaining()).isEqualTo(5);
    }

    @Test
    void aLoginThatFindsTheLineFullIsToldToComeBackSoon() {
        open("ban: 1h");
        var attempts = Stream.generate(Attempt::new).limit(1_006).toList();

        assertThat(attempts.get(1_005).decided.getNow(null).headers()).containsEntry("Retry-After", "1");
    }

    @Test
    void bansLengthenWithEachRepeatAndAreForgottenAfterAQuietTime() {
        open("ban: [1m, 30m, 1d]");

        assertThat(breach()).isEqualTo(Duration.ofMinutes(1));
        site.clock.advance(Duration.ofMinutes(2));
        assertThat(breach()).as("an impatient retry is no new failure").isEqualTo(Duration.ofMinutes(1));
        for (Duration next : List.of(Duration.ofMinutes(30), Duration.ofDays(1), Duration.ofDays(1))) {
            site.clock.advance(blocked().plusMinutes(16));
            assertThat(breach()).isEqualTo(next);
        }
        site.clock.advance(Duration.ofHours(49));
        assertThat(breach()).isEqualTo(Duration.ofMinutes(1));

        site.headgate.reset("login", "ada");
        site.clock.advance(Duration.ofMinutes(16));
        assertThat(breach()).isEqualTo(Duration.ofMinutes(1));
    }

    private void open(String fields) {
        site = new Trial(history, LOGIN.formatted(fields));
    }

    private int login(int status) {
        return site.send("POST", "/login", status, null, "user", "ada").status();
    }

    private Duration breach() {
        assertThat(IntStream.range(0, 6).map(i -> login(401))).endsWith(429);
        return blocked();
    }

    private Duration blocked() {
        return Duration.ofMillis(
                site.headgate.operations().usage("login", "ada").blockedMillis());
    }

    private final class Attempt {
        final Visit visit =
                site.headgate.http().begin(new Trial.Sent("POST", "/login", Map.of("user", "ada"), site.peer));
        final CompletableFuture<Reply> decided = visit.decide(Phase.ALL, null, (queues, longest) -> Runnable::run);

        int end(int answer) {
            site.clock.advance(Duration.ZERO);
            assertThat(decided).isDone();
            int status = decided.join() == null ? answer : decided.join().status();
            visit.finish(status);
            return status;
        }
    }
}
