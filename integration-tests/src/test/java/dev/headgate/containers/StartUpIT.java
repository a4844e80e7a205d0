package dev.headgate.containers;

import static dev.headgate.containers.rig.Call.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headgate.containers.app.Locator;
import dev.headgate.containers.app.Reports;
import dev.headgate.containers.app.Samples;
import dev.headgate.containers.app.Work;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.EmbeddedContainer;
import dev.headgate.containers.rig.Logs;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.util.Throwables;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ArquillianTest
class StartUpIT {
    @Deployment(testable = false)
    static WebArchive war() {
        return new War("bare")
                .classes(Samples.class)
                .rest(Samples.Hello.class, true)
                .build();
    }

    @Test
    void oneAnnotationIsEnoughAndNoForwardedHeaderIsBelieved() {
        assertThat(get("/bare/api/hello").statuses(2)).containsOnly(200);
        assertThat(get("/bare/api/hello").from("203.0.113.1").status()).isEqualTo(429);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            by: [tenant]     | tenant
            cost: weight     | weight
            fallback: cached | cached
            lmit: 3          | limit
            """)
    void aFileThatNamesSomethingUndefinedStopsStartUp(String field, String cause) {
        String yaml = "rules:\n  - name: a\n    paths: [/*]\n    limit: 1\n    per: 1m\n    " + field;

        assertThat(failure(new War("bad-file").yaml(yaml).limitFilter("/*"))).contains("headgate.yaml line 6", cause);
    }

    @Test
    void anAnnotationWithAnUndefinedDimensionStopsStartUp() {
        assertThat(failure(new War("no-tenant").classes(Samples.class).rest(Samples.NoTenant.class, true)))
                .contains("Orders.list", "tenant", "is not defined");
    }

    @Test
    void anAnnotationThatCannotBeEnforcedStopsStartUp() {
        assertThat(failure(new War("helper").classes(Samples.class).rest(Samples.OnHelper.class, true)))
                .contains("Stock.load()", "cannot be enforced");
        assertThat(failure(new War("servlet-helper").limitFilter("/*").servlet(Samples.OnServletHelper.class, "/a")))
                .contains("OnServletHelper.render()", "cannot be enforced");
    }

    @Test
    void aMisspeltInitParamStopsStartUp() {
        assertThat(failure(new War("param").limitFilter("/*", "queue=asynk"))).contains("'queue' is 'asynk'", "async");
    }

    @Test
    void anAnnotatedServletOutsideTheFilterAndAnUnusedRuleAreReported() {
        WebArchive war = new War("outside")
                .yaml("rules: [{ name: repotrs, limit: 1 }]")
                .limitFilter("/work/*")
                .servlet(Work.class, "/work/*")
                .servlet(Reports.class, "/reports")
                .build();
        try (Logs logs = new Logs()) {
            deployed(war, () -> {
                assertThat(get("/outside/work/a").status()).isEqualTo(200);
                Poll.until("the rule is reported", () -> logs.text().contains("repotrs"));
            });

            assertThat(logs.text()).contains("Reports is not enforced at /reports");
        }
    }

    @Test
    void aPathVariableThatTheResourceLacksIsReported() {
        try (Logs logs = new Logs()) {
            deployed(
                    new War("misspelt")
                            .classes(Samples.class)
                            .rest(Samples.Misspelt.class, true)
                            .build(),
                    () -> {});

            assertThat(logs.text()).contains("has no {user}").doesNotContain("has no {id}");
        }
    }

    @Test
    void withRedisDownARuleThatDeniesAnswersServiceUnavailable() {
        try (RedisServer redis = RedisServer.start()) {
            redis.kill();
            String yaml = """
                    redis: { master: '%s', namespace: down }
                    rules: [{ name: strict, paths: [/*], limit: 9, per: 1m, consistency: exact }]
                    """.formatted(redis.uri());

            deployed(
                    new War("down")
                            .yaml(yaml)
                            .limitFilter("/*")
                            .servlet(Work.class, "/work/*")
                            .build(),
                    () -> {
                        Call.Answer answer = get("/down/work/a").send();
                        assertThat(answer.status()).isEqualTo(503);
                        assertThat(Long.parseLong(answer.header("Retry-After"))).isPositive();
                        assertThat(answer.body()).contains("\"status\":503", "[\"strict\"]");
                    });
        }
    }

    @Test
    void theFiltersConfigIsSharedWithJaxRs() {
        WebArchive war = new War("named")
                .limitFilter("/*", "config=/WEB-INF/limits.yaml")
                .classes(Samples.class)
                .rest(Samples.Hello.class, true)
                .build()
                .addAsWebInfResource(
                        new StringAsset("rules: [{ name: site, paths: [/*], limit: 9, per: 1h }]"), "limits.yaml");

        deployed(
                war,
                () -> assertThat(get("/named/api/hello").send().header("RateLimit-Policy"))
                        .contains("\"site\";q=9", "Greeting.greet"));
    }

    /** Tomcat's cache, which by default would hold an edit back for 5 s, is set to hold it for an hour. */
    @ParameterizedTest
    @CsvSource({"limits.yaml, /WEB-INF/limits.yaml", "classes/headgate.yaml, classpath:headgate.yaml"})
    void anEditUnderWebInfDoesNotWaitForTheContainersCache(String file, String config) {
        String yaml = "rules: [{ name: site, paths: [/*], limit: %d, per: 1s }]";
        WebArchive war = new War("edited" + file.length())
                .limitFilter("/*", "config=" + config)
                .servlet(Locator.class, "/where")
                .build()
                .addAsWebInfResource(new StringAsset(yaml.formatted(1000)), file)
                .addAsManifestResource(
                        new StringAsset("<Context><Resources cacheTtl=\"3600000\"/></Context>"), "context.xml");
        String where = "/" + war.getName().replace(".war", "") + "/where?file=/WEB-INF/" + file;

        deployed(war, () -> {
            Path unpacked = Path.of(get(where).send().body());
            assertThatNoException().isThrownBy(() -> Files.writeString(unpacked, yaml.formatted(2000)));
            long start = System.nanoTime();
            Poll.until(
                    "the edit is in force",
                    () -> get(where).send().header("RateLimit-Policy").contains("q=2000"));
            System.out.printf("The edit of %s took %d ms%n", config, (System.nanoTime() - start) / 1_000_000);
        });
    }

    private static String failure(War war) {
        WebArchive archive = war.build();
        try (Logs logs = new Logs()) {
            Throwable thrown = catchThrowable(() -> deployed(archive, () -> {}));
            assertThat(thrown).isNotNull();
            return logs.text() + Throwables.getStackTrace(thrown);
        }
    }

    private static void deployed(WebArchive war, Runnable test) {
        try {
            EmbeddedContainer.running().deploy(war);
            test.run();
        } finally {
            EmbeddedContainer.running().undeploy(war);
        }
    }
}
