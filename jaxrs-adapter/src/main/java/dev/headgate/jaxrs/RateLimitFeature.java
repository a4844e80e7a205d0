package dev.headgate.jaxrs;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import jakarta.ws.rs.ConstrainedTo;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;

/**
 * Enforces {@code @RateLimit} on resources, and the rules that have {@code paths}. The runtime discovers it.
 *
 * <p>To use a limiter that you built, set it as the servlet context attribute, or the application property, named
 * {@link Deployment#ATTRIBUTE}.
 */
@ConstrainedTo(RuntimeType.SERVER)
public final class RateLimitFeature implements Feature {
    /** The limiter of a running application. Get the configuration with {@code @Context}. */
    public static Headgate headgate(Configuration configuration) {
        return Enforcement.of(configuration).headgate();
    }

    @Override
    public boolean configure(FeatureContext context) {
        Configuration configuration = context.getConfiguration();
        if (configuration.getRuntimeType() == RuntimeType.CLIENT) {
            return false;
        }
        if (configuration.getProperty(Enforcement.PROPERTY) == null) {
            Enforcement enforcement = new Enforcement(context);
            context.property(Enforcement.PROPERTY, enforcement);
            context.register(new Entrance(enforcement), Enforcement.FIRST);
            // Response filters run in descending order, so the application's own see a reply that was replaced.
            context.register(new Exit(enforcement), Enforcement.LAST);
            // By class, since only then does every runtime inject it.
            context.register(hasServletApi() ? ServletBinder.class : Binder.class);
        }
        return true;
    }

    private static boolean hasServletApi() {
        return RateLimitFeature.class.getClassLoader().getResource("jakarta/servlet/ServletContext.class") != null;
    }
}
