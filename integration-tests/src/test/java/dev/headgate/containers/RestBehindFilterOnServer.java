package dev.headgate.containers;

import dev.headgate.containers.ee.SuiteApi;
import dev.headgate.containers.rig.Rig;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;

@ArquillianTest
class RestBehindFilterOnServer extends RestSuite {
    RestBehindFilterOnServer() {
        super("filtered");
    }

    @Deployment(testable = false)
    static WebArchive war() {
        return Sites.suite("filtered")
                .limitFilter("/*")
                .classes(SuiteApi.class, Rig.class)
                .withHeadgate()
                .libraries("micrometer")
                .build();
    }
}
