package dev.headgate.containers;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headgate.containers.rest.Api;
import dev.headgate.containers.rig.Fleet;
import dev.headgate.containers.rig.Rig;
import dev.headgate.containers.rig.War;
import java.io.IOException;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

/** The suite on Helidon, which has no context path, or on Dropwizard. */
@ArquillianTest
class SuiteInProject extends RestSuite {
    private static final String RUNTIME = System.getProperty("container");

    SuiteInProject() {
        super(RUNTIME, RUNTIME.equals("dropwizard") ? "/dropwizard" : "");
    }

    @Override
    boolean hasTimeouts() {
        return !RUNTIME.equals("helidon");
    }

    @Deployment(testable = false)
    static WebArchive war() {
        return new War(RUNTIME)
                .yaml(Fleet.config(RUNTIME))
                .classesBeside(Api.class)
                .classes(Rig.class)
                .build();
    }

    @Test
    void theOpenApiDocumentShowsTheLimits() throws IOException {
        assumeTrue(RUNTIME.equals("helidon"), "Dropwizard has no MicroProfile OpenAPI");
        OpenApiChecks.assertLimitsAreShownAt("/openapi");
    }
}
