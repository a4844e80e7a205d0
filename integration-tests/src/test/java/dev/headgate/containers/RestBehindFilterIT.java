package dev.headgate.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.containers.app.Work;
import dev.headgate.containers.rest.Api;
import dev.headgate.containers.rig.Call;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

/** Both adapters, with a JAX-RS servlet that starts only at its first request. */
@ArquillianTest
class RestBehindFilterIT extends RestSuite {
    RestBehindFilterIT() {
        super("together");
    }

    @Deployment(testable = false)
    static WebArchive war() {
        return Sites.suite("together")
                .limitFilter("/*")
                .servlet(Work.class, "/work/*")
                .rest(Api.class, false)
                .build();
    }

    @Test
    void aForwardThatAResourceRejectsGivesItsEarlierChargeBack() {
        Call call = Call.get("/together/work/forwarder");

        assertThat(call.with("X-Do", "forward-to-rest").with("X-Login", "fay").statuses(4))
                .containsExactly(200, 200, 429, 429);
        assertThat(call.statuses(2)).containsExactly(200, 429);
    }
}
