/** A Jakarta REST feature that enforces limits. */
module dev.headgate.jaxrs {
    requires transitive dev.headgate;
    requires transitive jakarta.ws.rs;
    requires jakarta.annotation;
    requires static jakarta.cdi;
    requires static jakarta.servlet;
    requires static org.eclipse.microprofile.config;
    requires static org.eclipse.microprofile.openapi;

    exports dev.headgate.jaxrs;

    // The runtime injects its context into the feature's classes.
    opens dev.headgate.jaxrs;

    uses dev.headgate.jaxrs.internal.Platform;

    provides jakarta.ws.rs.core.Feature with
            dev.headgate.jaxrs.RateLimitFeature;
}
