package dev.headgate.containers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.containers.app.Mailer;
import dev.headgate.containers.app.Readme;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.EmbeddedContainer;
import dev.headgate.containers.rig.War;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An application with one dependency, and so without Micrometer, Redis or settings. Each test builds it anew. */
@ArquillianTest
class StartUpOnQuarkus {
    private final WebArchive war = new War("readme").classes(Readme.class).build();

    @AfterEach
    void stop() {
        EmbeddedContainer.running().undeploy(war);
    }

    @Test
    void oneDependencyIsEnough() {
        EmbeddedContainer.running().deploy(war);

        assertThat(Call.get("/orders").statuses(3)).containsExactly(200, 200, 429);
        assertThat(Call.get("/orders").via("127.0.0.2").status()).isEqualTo(200);
    }

    @Test
    void anAnnotationOnABeanThatIsNoResourceStopsStartUp() {
        war.addClass(Mailer.class);

        assertThatThrownBy(() -> EmbeddedContainer.running().deploy(war))
                .hasMessageContaining("Mailer: @RateLimit cannot be enforced here");
    }

    @Test
    void aNativeBuildIsRefused() {
        String settings = "quarkus.native.enabled=true\nquarkus.native.sources-only=true";
        war.addAsResource(new StringAsset(settings), "META-INF/microprofile-config.properties");

        assertThatThrownBy(() -> EmbeddedContainer.running().deploy(war))
                .hasMessageContaining("Headgate does not work in a native image");
    }
}
