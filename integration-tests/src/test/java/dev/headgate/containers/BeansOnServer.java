package dev.headgate.containers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headgate.containers.ee.Archivist;
import dev.headgate.containers.ee.Handlers;
import dev.headgate.containers.ee.Shop;
import dev.headgate.containers.ee.Strays;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.EmbeddedContainer;
import dev.headgate.containers.rig.War;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A {@code @RateLimit} on a CDI bean is enforced, or the application does not start. */
@ArquillianTest
class BeansOnServer {
    private WebArchive archive;

    @AfterEach
    void undeploy() {
        EmbeddedContainer.running().undeploy(archive);
    }

    @Test
    void subResourcesHeirsAndServletsAreLimited() {
        deploy(new War("beans")
                .classes(Shop.class, Handlers.class)
                .limitFilter("/*")
                .withHeadgate());

        assertThat(new String[] {"api/root/leaf", "api/root/branch/twig", "api/heir", "page"})
                .allSatisfy(path ->
                        assertThat(Call.get("/beans/" + path).statuses(2)).containsExactly(200, 429));
    }

    @ParameterizedTest
    @CsvSource({"headgate-servlet-adapter, Page", "headgate-jaxrs-adapter, Leaf"})
    void eitherAdapterStopsStartUpAndNamesEveryBeanThatNothingWouldLimit(String missing, String orphan) {
        War war = new War("without-" + missing)
                .classes(Shop.class, Handlers.class, Strays.class, Archivist.class)
                .withHeadgate(missing);

        assertThat(catchThrowable(() -> deploy(war)))
                .hasMessageContainingAll(
                        "Mailer.send(String): @RateLimit cannot be enforced here, because the bean handles no requests",
                        "Printer: @RateLimit",
                        "Payments.pay(): @RateLimit",
                        "Archivist.run(): @RateLimit",
                        orphan + ": @RateLimit cannot be enforced here without " + missing)
                .hasMessageNotContaining("Base: @RateLimit");
    }

    private void deploy(War war) {
        archive = war.build();
        EmbeddedContainer.running().deploy(archive);
    }
}
