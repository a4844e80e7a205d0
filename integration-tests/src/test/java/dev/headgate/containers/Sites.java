package dev.headgate.containers;

import dev.headgate.Headgate;
import dev.headgate.containers.app.Pages;
import dev.headgate.containers.app.Supplied;
import dev.headgate.containers.app.Wired;
import dev.headgate.containers.rest.Api;
import dev.headgate.containers.rig.EmbeddedContainer;
import dev.headgate.containers.rig.Fleet;
import dev.headgate.containers.rig.Rig;
import dev.headgate.containers.rig.War;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** Serves {@link Pages} under /NAME/api with a limiter that the test holds. Closing the result undeploys it. */
final class Sites {
    private Sites() {}

    static AutoCloseable behindFilter(String name, Headgate limiter) {
        return deploy(
                name,
                limiter,
                new War(name).classes(Pages.class).limitFilter("/*").servlet(Pages.AsServlet.class, "/api/*"));
    }

    static AutoCloseable onJaxRs(String name, Headgate limiter) {
        return deploy(name, limiter, new War(name).rest(Pages.class, true));
    }

    /** The application of {@link RestSuite}, which still needs a JAX-RS servlet. */
    static War suite(String name) {
        return new War(name).yaml(Fleet.config(name)).classesBeside(Api.class).listener(Wired.class);
    }

    /** Serves any application in the same way. */
    static AutoCloseable deploy(String name, Headgate limiter, War war) {
        Rig.LIMITERS.put("/" + name, limiter);
        WebArchive archive = war.listener(Supplied.class).build();
        EmbeddedContainer.running().deploy(archive);
        return () -> EmbeddedContainer.running().undeploy(archive);
    }
}
