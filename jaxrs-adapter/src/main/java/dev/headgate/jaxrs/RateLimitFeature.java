package dev.headgate.jaxrs;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.decision.Decision;
import dev.headgate.internal.http.RequestDecision;
import dev.headgate.jaxrs.internal.Platform;
import jakarta.ws.rs.ConstrainedTo;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Enforces {@code @RateLimit} on resources, and the rules that have {@code paths}. The runtime discovers it.
 *
 * <p>To use a limiter that you built, set it as the servlet context attribute, or the application property, named
 * {@link Deployment#ATTRIBUTE}.
 */
@ConstrainedTo(RuntimeType.SERVER)
public final class RateLimitFeature implements Feature {
    private static final @Nullable Platform PLATFORM = ServiceLoader.load(
                    Platform.class, Platform.class.getClassLoader())
            .findFirst()
            .orElse(null);

    /** The limiter of a running application. Get the configuration with {@code @Context}. */
    public static Headgate headgate(Configuration configuration) {
        return PLATFORM != null
                ? PLATFORM.headgate()
                : Enforcement.of(configuration).headgate();
    }

    /**
     * The decision of the request whose resource method is running, to settle its cost or read what is left. Call this in
     * that method; the result may be kept for a stream or another thread.
     */
    public static Decision decision(Configuration configuration) {
        return RequestDecision.of(
                PLATFORM != null
                        ? PLATFORM.visit()
                        : Enforcement.of(configuration).visit());
    }

    @Override
    public boolean configure(FeatureContext context) {
        Configuration configuration = context.getConfiguration();
        if (configuration.getRuntimeType() == RuntimeType.CLIENT || PLATFORM != null) {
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
