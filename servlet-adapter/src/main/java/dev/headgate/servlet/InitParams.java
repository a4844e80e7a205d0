package dev.headgate.servlet;

import dev.headgate.Deployment;
import dev.headgate.internal.Installation;
import dev.headgate.rule.ConfigException;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletContext;
import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The filter's init-params, and what it may assume of the filters around it. */
final class InitParams {
    enum Decide {
        AUTO,
        NONE,
        IP,
        ALL
    }

    private enum Queue {
        AUTO,
        ASYNC,
        BLOCKING
    }

    private static final List<String> NAMES = List.of("config", "decide", "queue");

    private final @Nullable String config;
    private final Decide decide;
    private final Queue queue;
    private final boolean alone;
    private final AtomicBoolean warned = new AtomicBoolean();

    private InitParams(FilterConfig filter) {
        ServletContext context = filter.getServletContext();
        String own = filter.getInitParameter("config");
        config = own != null ? own : context.getInitParameter(Deployment.CONFIG_PARAMETER);
        decide = choice(filter, "decide", Decide.AUTO);
        Queue chosen = choice(filter, "queue", Queue.AUTO);
        // These run an ASYNC dispatch outside CDI's request scope.
        boolean losesScope = String.valueOf(context.getServerInfo()).matches(".*(Payara|GlassFish).*");
        queue = chosen == Queue.AUTO && losesScope ? Queue.BLOCKING : chosen;
        alone = context.getFilterRegistrations().values().stream()
                .allMatch(other -> other.getName().equals(filter.getFilterName())
                        || Installation.isIdleFilter(other.getClassName()));
    }

    static InitParams read(FilterConfig filter) {
        for (String name : Collections.list(filter.getInitParameterNames())) {
            if (!NAMES.contains(name)) {
                throw problem(filter, name, "is unknown; use one of " + NAMES);
            }
        }
        return new InitParams(filter);
    }

    @Nullable
    String config() {
        return config;
    }

    Decide decide() {
        return decide;
    }

    /** Whether the application has no other filter. */
    boolean alone() {
        return alone;
    }

    /**
     * A request that waited without a thread goes on as an ASYNC dispatch, which skips filters that are mapped only
     * to REQUEST. One of them may be authentication, and the Servlet API does not tell how they are mapped.
     */
    boolean mayWaitAsync(boolean queues) {
        if (queue != Queue.AUTO || alone) {
            return queue != Queue.BLOCKING;
        }
        if (queues && !warned.getAndSet(true)) {
            System.getLogger(RateLimitFilter.class.getName())
                    .log(
                            Level.WARNING,
                            "Queued requests hold a container thread, because the application has other filters. "
                                    + "Map those to ASYNC too, and set RateLimitFilter's init-param queue to async.");
        }
        return false;
    }

    private static <E extends Enum<E>> E choice(FilterConfig filter, String name, E absent) {
        String value = filter.getInitParameter(name);
        if (value == null) {
            return absent;
        }
        E[] choices = absent.getDeclaringClass().getEnumConstants();
        String known = Arrays.toString(choices).toLowerCase(Locale.ROOT);
        return Arrays.stream(choices)
                .filter(choice -> choice.name().equalsIgnoreCase(value.strip()))
                .findFirst()
                .orElseThrow(() -> problem(filter, name, "is '" + value + "'; use one of " + known));
    }

    private static ConfigException problem(FilterConfig filter, String name, String cause) {
        return new ConfigException("filter " + filter.getFilterName() + ": init-param '" + name + "' " + cause);
    }
}
