package dev.headgate.containers;

import dev.headgate.containers.ee.SuiteApi;
import dev.headgate.containers.rig.Rig;
import java.io.IOException;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

@ArquillianTest
class RestAloneOnServer extends RestSuite {
    RestAloneOnServer() {
        super("alone");
    }

    @Deployment(testable = false)
    static WebArchive war() {
        return Sites.suite("alone")
                .classes(SuiteApi.class, Rig.class)
                .withHeadgate()
                .libraries("micrometer")
                .build();
    }

    @Test
    void theOpenApiDocumentShowsTheLimits() throws IOException {
        OpenApiChecks.assertLimitsAreShownAt("/openapi");
    }
}
