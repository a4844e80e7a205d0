package dev.headgate.containers;

import dev.headgate.containers.rest.Api;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;

@ArquillianTest
class RestAloneIT extends RestSuite {
    RestAloneIT() {
        super("rest");
    }

    @Deployment(testable = false)
    static WebArchive war() {
        return Sites.suite("rest").rest(Api.class, true).build();
    }
}
