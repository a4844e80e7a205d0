package dev.headgate.containers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.containers.app.Echoes;
import dev.headgate.containers.app.Setup;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.Rig;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.Poll;
import java.time.Duration;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys from bodies and claims: behind the filter at /kept, and at /bare with JAX-RS alone. */
@ArquillianTest
class BodiesIT {
    private static final String JSON = "application/json";
    private static final String FORM = "application/x-www-form-urlencoded";
    private static final String RULES = """
            rules:
              - {name: json, paths: [/echo/json], limit: 1, per: 1h, by: "json:/name", whenMissing: skip}
              - {name: form, paths: [/echo/form], limit: 1, per: 1h, by: "form:name", whenMissing: skip}
              - {name: queued, paths: [/echo/queued], limit: 1, per: 1s, by: "form:name", queue: 1m}
              - {name: door, failureWhen: {location: "*error*"}}
              - {name: org, when: {hosts: [localhost]}, unless: {roles: [staff]}}
            """;

    @Deployment(name = "kept", testable = false)
    static WebArchive behindTheFilter() {
        return war("kept")
                .limitFilter("/*", "queue=async")
                .servlet(Echoes.AsServlet.class, "/echo/*")
                .build();
    }

    @Deployment(name = "bare", testable = false)
    static WebArchive alone() {
        return war("bare").build();
    }

    private static War war(String name) {
        return new War(name)
                .yaml(RULES)
                .listener(Setup.class)
                .filter(Echoes.Curious.class)
                .rest(Echoes.class, true);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stream", "reader", "listener"})
    void aServletReadsTheBodyThatGaveTheKey(String way) {
        String body = "{\"name\":\"" + way + "\",\"note\":\"zoë" + "x".repeat(20_000) + "\"}";
        Call call = chunked(Call.of("POST", "/kept/echo/json").with("X-Read", way), JSON, body);

        assertThat(call.send().body()).isEqualTo(body);
        assertThat(call.status()).isEqualTo(429);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stream", "reader", "listener", "parameters"})
    void aBodyThatTurnsOutTooLargeHasNoKeyAndArrivesWhole(String way) {
        String note = "x".repeat(200_000);
        Call call = chunked(Call.of("POST", "/kept/echo/form").with("X-Read", way), FORM, "name=big&note=" + note);

        for (int i = 0; i < 2; i++) {
            assertThat(call.send().body())
                    .isEqualTo(way.equals("parameters") ? "name[big]note[" + note + "]" : "name=big&note=" + note);
        }
    }

    @Test
    void aFormsFieldsFollowThoseOfTheQueryAlsoAfterAForward() {
        Call call = Call.of("POST", "/kept/echo/form?a=1");

        assertThat(call.with("X-Read", "parameters")
                        .form("name=zo%C3%AB&a=1&a=2+3&b")
                        .send()
                        .body())
                .isEqualTo("a[1, 1, 2 3]b[]name[zoë]");
        assertThat(call.with("X-Read", "forward").form("name=on&a=2").send().body())
                .isEqualTo("a[1, 2]forwarded[1]name[on]");
    }

    @Test
    void aFormThatAnEarlierFilterHadParsedGivesTheSameKey() {
        Call call = Call.of("POST", "/kept/echo/form").with("X-Read", "parameters");

        assertThat(call.with("X-Curious", "yes").form("name=early").send().body())
                .isEqualTo("name[early]");
        assertThat(call.form("name=early").status()).isEqualTo(429);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stream", "listener", "parameters"})
    void theBodyOutlastsAWait(String way) {
        Call call = Call.of("POST", "/kept/echo/queued").with("X-Read", way).form("name=" + way);
        String direct = call.send().body();

        Call.Open queued = call.open();
        Poll.until("it is answered", () -> {
            Rig.CLOCK.advance(Duration.ofMillis(50));
            return queued.isAnswered();
        });

        assertThat(queued.answer().body()).isEqualTo(direct).contains(way);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/kept", "/bare"})
    void aResourceGetsItsEntity(String site) {
        Call call = Call.of("POST", site + "/api/entity");
        String small = "{\"name\":\"ann\"}";
        String large = small + " ".repeat(100_000);

        assertThat(call.entity(JSON, small).send().body()).isEqualTo(small);
        assertThat(call.entity(JSON, small).status()).isEqualTo(429);
        assertThat(chunked(call, JSON, large).send().body()).isEqualTo(large);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/kept", "/bare"})
    void aResourceGetsItsFormParams(String site) {
        Call call = Call.of("POST", site + "/api/fields?other=1");

        assertThat(call.form("name=ann&note=a+b").send().body()).isEqualTo("ann,a b");
        assertThat(call.form("name=%61nn").status()).isEqualTo(429);
        assertThat(call.with("X-Curious", "yes").form("name=bob&note=c").send().body())
                .isEqualTo("bob,c");
        assertThat(call.form("name=bob").status()).isEqualTo(429);
        assertThat(call.form("name=cat&name=ann").status()).isEqualTo(400);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/kept", "/bare"})
    void aResourcesRedirectIsJudgedByItsLocation(String site) {
        Call call = Call.of("POST", site + "/api/door");

        assertThat(call.entity("text/plain", "/home").statuses(2)).containsExactly(303, 303);
        assertThat(call.entity("text/plain", "/in?error").statuses(2)).containsExactly(303, 429);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/kept", "/bare"})
    void claimsAndRolesAreThoseOfTheAuthenticatedUser(String site) {
        Call call = Call.get(site + "/api/org");

        assertThat(call.with("X-Org", "acme").statuses(2)).containsExactly(200, 429);
        assertThat(call.with("X-Org", "acme").with("X-Role", "staff").status()).isEqualTo(200);
        assertThat(call.with("X-Org", "zeta").status()).isEqualTo(200);
        assertThat(call.with("Authorization", "Bearer e30.eyJvcmciOiJ4In0.").status())
                .isEqualTo(400);
    }

    private static Call chunked(Call call, String type, String text) {
        String size = Integer.toHexString(text.getBytes(UTF_8).length);
        String body = size + "\r\n" + text + "\r\n0\r\n\r\n";
        return new Call(call.port(), call.source(), call.method(), call.target(), call.headers(), body)
                .with("Content-Type", type)
                .with("Transfer-Encoding", "chunked");
    }
}
