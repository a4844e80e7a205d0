package dev.headgate.containers;

import static dev.headgate.containers.rig.Call.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.containers.app.Doorman;
import dev.headgate.containers.app.Samples;
import dev.headgate.containers.app.Setup;
import dev.headgate.containers.app.Work;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.Rig;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.Poll;
import java.time.Duration;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

/** The limiter on both sides of an authenticating filter, behind a CORS filter. */
@ArquillianTest
class OtherFiltersIT {
    @Deployment(testable = false)
    static WebArchive war() {
        return new War("chain")
                .yaml("""
                        trustedProxies: [127.0.0.1]
                        headers: legacy
                        rules:
                          - { name: address, paths: [/work/private], limit: 3, per: 1m, by: [ip] }
                          - { name: user, paths: [/work/private], limit: 1, per: 1m, by: [user] }
                          - { name: queued, paths: [/work/queued], limit: 1, per: 1s, by: [ip], queue: 1m }
                          - { name: site, paths: [/api/*], limit: 2, per: 1m }
                        """)
                .listener(Setup.class)
                .filter(Doorman.Cors.class)
                .limitFilter("/*", "decide= IP")
                .filter(Doorman.class)
                .limitFilter("/*")
                .servlet(Work.class, "/work/*")
                .classes(Samples.class)
                .rest(Samples.Hello.class, true)
                .build();
    }

    @Test
    void addressRulesProtectAuthenticationAndUserRulesFollowIt() {
        Call call = get("/chain/work/private").from("198.51.100.7");

        Call.Answer first = call.with("X-Login", "ann").send();
        assertThat(first.header("X-RateLimit-Limit")).isEqualTo("1");
        assertThat(first.header("X-RateLimit-Remaining")).isEqualTo("0");
        assertThat(first.headers("RateLimit")).isEmpty();
        assertThat(call.with("X-Login", "ann").send().body()).contains("[\"user\"]");
        assertThat(call.with("X-Login", "bob").status()).isEqualTo(200);
        Call.Answer rejected = call.with("X-Login", "cy").send();
        assertThat(rejected.body()).contains("[\"address\"]");
        assertThat(rejected.header("Access-Control-Allow-Origin")).isEqualTo("https://shop.example");
        assertThat(Rig.count("doorman 198.51.100.7")).isEqualTo(3);
    }

    @Test
    void aQueuedRequestDoesNotSkipAuthentication() {
        Call call = get("/chain/work/queued");
        assertThat(call.status()).isEqualTo(401);

        Call.Open queued = call.open();
        Poll.until("it is answered", () -> {
            if (Rig.threadsInAdapters() > 0) {
                Rig.CLOCK.advance(Duration.ofMillis(100));
            }
            return queued.isAnswered();
        });

        assertThat(queued.answer().status()).isEqualTo(401);
    }

    @Test
    void aRequestThatAnotherFilterAnswersIsStillCharged() {
        assertThat(get("/chain/api/hello").statuses(2)).containsOnly(401);

        Call.Answer answer = get("/chain/api/hello").send();
        assertThat(answer.status()).isEqualTo(429);
        assertThat(answer.header("Access-Control-Allow-Origin")).isEqualTo("https://shop.example");
    }
}
