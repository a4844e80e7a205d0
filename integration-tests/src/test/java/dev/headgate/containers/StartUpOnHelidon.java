package dev.headgate.containers;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.containers.app.Mailer;
import dev.headgate.containers.rig.EmbeddedContainer;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

@ArquillianTest
class StartUpOnHelidon {
    @Test
    void anAnnotationOnABeanThatIsNoResourceStopsStartUp() {
        WebArchive war = SuiteInProject.war().addClass(Mailer.class);
        try {
            assertThatThrownBy(() -> EmbeddedContainer.running().deploy(war))
                    .hasMessageContainingAll("Mailer", "@RateLimit cannot be enforced here");
        } finally {
            EmbeddedContainer.running().undeploy(war);
        }
    }
}
