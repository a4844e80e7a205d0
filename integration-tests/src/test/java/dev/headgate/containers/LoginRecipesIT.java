package dev.headgate.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.containers.app.Logins;
import dev.headgate.containers.app.Setup;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.Rig;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Recipes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The two logins of docs/recipes.md, behind the servlet filter. */
@ArquillianTest
class LoginRecipesIT {
    enum Login {
        FORM,
        JSON;

        Call of(String user, String password) {
            return this == FORM
                    ? Call.of("POST", "/logins/login").form("username=" + user + this + "&password=" + password)
                    : Call.of("POST", "/logins/session")
                            .entity(
                                    "application/json",
                                    "{\"email\":\"" + user + this + "\",\"password\":\"" + password + "\"}");
        }

        int checks(String user) {
            return Rig.count("checked " + user + this);
        }
    }

    @Deployment(testable = false)
    static WebArchive war() {
        return new War("logins")
                .yaml(Recipes.yaml("A login form", "A JSON login"))
                .listener(Setup.class)
                .limitFilter("/*")
                .servlet(Logins.class, "/")
                .build();
    }

    @ParameterizedTest
    @EnumSource
    void theSixthGuessIsNotCheckedHoweverTheNameIsSpelt(Login login) {
        assertThat(Stream.of("ann", "ANN", "Ann", " ann", "ann").map(name -> outcome(login.of(name, "guess"))))
                .containsOnly("wrong");

        Call.Answer sixth = login.of("ann", "right").send();

        assertThat(sixth.status()).isEqualTo(429);
        assertThat(sixth.header("Retry-After")).isEqualTo("900");
        assertThat(login.checks("ann")).isEqualTo(2);
        assertThat(outcome(login.of("bob", "right"))).isEqualTo("in");
    }

    @ParameterizedTest
    @EnumSource
    void ofTwentyWrongPasswordsAtOnceFiveAreChecked(Login login) {
        assertThat(atOnce(login, "cat", "guess", 20, 5)).containsOnly("wrong", "429");
        assertThat(login.checks("cat")).isEqualTo(5);
    }

    @ParameterizedTest
    @EnumSource
    void sixCorrectLoginsAtOnceEarnNoBan(Login login) {
        assertThat(atOnce(login, "dan", "right", 6, 5)).containsOnly("in");
        assertThat(outcome(login.of("dan", "right"))).isEqualTo("in");
    }

    @ParameterizedTest
    @EnumSource
    void aDoubleClickAfterFourMistakesGetsInAndWipesThem(Login login) {
        assertThat(login.of("eve", "guess").statuses(4)).doesNotContain(429);

        assertThat(atOnce(login, "eve", "right", 2, 1)).containsOnly("in");

        assertThat(login.of("eve", "guess").statuses(5)).doesNotContain(429);
    }

    @ParameterizedTest
    @EnumSource
    void aBackendThatIsDownIsNotTheClientsFailure(Login login) {
        assertThat(login.of("fay", "down").statuses(8)).containsOnly(503);
        assertThat(outcome(login.of("fay", "right"))).isEqualTo("in");
    }

    @ParameterizedTest
    @EnumSource
    void hangingUpTakesNoWrongPasswordBack(Login login) throws IOException {
        for (int i = 0; i < 5; i++) {
            Call.Open guess = login.of("gil", "guess").with("X-Endless", "yes").open();
            Poll.until("the answer begins", guess::isAnswered);
            guess.hangUp();
        }

        // The server may not have noticed the last hang-up yet, and then this one waits.
        assertThat(atOnce(login, "gil", "right", 1, 0)).containsExactly("429");
    }

    @ParameterizedTest
    @EnumSource
    void aSecondNameOrPaddingIsRefusedUnchecked(Login login) {
        String twice = login == Login.FORM ? "x&username=y" : "x\",\"email\":\"y";

        assertThat(login.of("hal", twice).send().body()).contains(login == Login.FORM ? "form field" : "JSON member");
        assertThat(login.of("hal", "x".repeat(66_000)).status()).isEqualTo(400);
        assertThat(login.checks("hal")).isZero();
    }

    /** Holds the first checks until so many have begun, so that the other requests meet unsettled charges. */
    private static List<String> atOnce(Login login, String user, String password, int requests, int held) {
        String gate = user + login;
        List<Call.Open> all = login.of(user, password).with("X-Gate", gate).openAll(requests);
        Poll.until("the checks have begun", () -> Rig.count(gate) >= held);
        Rig.open(gate);
        Poll.until("all are answered", () -> {
            Rig.CLOCK.advance(Duration.ZERO); // wakes those who wait
            return all.stream().allMatch(Call.Open::isAnswered);
        });
        return all.stream().map(open -> outcome(open.answer())).toList();
    }

    private static String outcome(Call call) {
        return outcome(call.send());
    }

    private static String outcome(Call.Answer answer) {
        return answer.header("Location").contains("error")
                ? "wrong"
                : answer.status() < 400 ? "in" : Integer.toString(answer.status());
    }
}
