package dev.headgate.internal;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.rule.ConfigException;
import java.lang.System.Logger.Level;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one limiter of a web application, on which adapters agree through the application's attributes. */
public final class Installation {
    private static final String STATE = "dev.headgate.internal.Installation";

    /** Finds a file of the application, as {@code ServletContext.getResource} does. */
    public interface Locator {
        @Nullable
        URL find(String path) throws MalformedURLException;
    }

    private final Headgate headgate;
    private final @Nullable String config;
    private final AtomicBoolean mustClose;

    private Installation(Headgate headgate, @Nullable String config, boolean owned) {
        this.headgate = headgate;
        this.config = config;
        this.mustClose = new AtomicBoolean(owned);
    }

    /**
     * Finds the application's limiter, or makes it.
     *
     * @param resources finds the application's files, such as those under /WEB-INF
     * @param supplied a limiter that was handed to the adapter, and that its giver closes
     * @param config the location of the file to build one from
     */
    public static synchronized Installation join(
            Function<String, @Nullable Object> attribute,
            BiConsumer<String, Object> setAttribute,
            Locator resources,
            @Nullable Headgate supplied,
            @Nullable String config) {
        Headgate existing = (Headgate) attribute.apply(Deployment.ATTRIBUTE);
        if (supplied != null && existing != null && supplied != existing) {
            throw new ConfigException("the application has two limiters; set yours as the servlet context attribute "
                    + Deployment.ATTRIBUTE + " in a ServletContextListener, before any adapter starts");
        }
        Headgate given = supplied != null ? supplied : existing;
        Installation installation = (Installation) attribute.apply(STATE);
        if (installation == null) {
            installation = given != null
                    ? new Installation(given, null, supplied == null)
                    : new Installation(build(config, resources), config, true);
            setAttribute.accept(STATE, installation);
            setAttribute.accept(Deployment.ATTRIBUTE, installation.headgate);
        }
        if (config != null && !config.equals(installation.config)) {
            System.getLogger(Installation.class.getName())
                    .log(
                            Level.WARNING,
                            config + " is not read, because the application already has a limiter. Give the file to "
                                    + "your builder, or name it in the context-param " + Deployment.CONFIG_PARAMETER
                                    + ".");
        }
        return installation;
    }

    /** The limiter that an adapter or the application has put among the attributes. */
    public static Headgate headgate(Function<String, @Nullable Object> attribute) {
        if (attribute.apply(Deployment.ATTRIBUTE) instanceof Headgate headgate) {
            return headgate;
        }
        throw new IllegalStateException("No adapter has started in this application yet");
    }

    public Headgate headgate() {
        return headgate;
    }

    /** The attribute by which a framework's adapter tells the servlet filter that it runs in this servlet. */
    public static String frameworkMark(String servletName) {
        return STATE + ".framework." + servletName;
    }

    /** Whether a filter is one that a wait may skip: an adapter's for resuming, or one that a container adds. */
    public static boolean isIdleFilter(@Nullable String className) {
        return String.valueOf(className)
                .matches("dev\\.headgate\\.\\w+\\.(Redispatch|Resumption)|org\\.glassfish\\.tyrus\\..*"
                        + "|(org\\.apache|org\\.eclipse|io\\.undertow)\\..*websockets?\\..*"
                        + "|com\\.ibm\\.ws\\.(security\\.jaspi|wsoc)\\..*");
    }

    /** Closes the application's limiter, also if no adapter ever came to use it. */
    public static void close(Function<String, @Nullable Object> attribute) {
        if (attribute.apply(STATE) instanceof Installation installation) {
            installation.close();
        } else if (attribute.apply(Deployment.ATTRIBUTE) instanceof Headgate headgate) {
            headgate.close();
        }
    }

    /** Closes the limiter, once, unless it belongs to whoever handed it to an adapter. */
    public void close() {
        if (mustClose.getAndSet(false)) {
            headgate.close();
        }
    }

    private static Headgate build(@Nullable String config, Locator resources) {
        String location = config == null ? null : config.strip().replaceFirst("^WEB-INF/", "/WEB-INF/");
        if (location == null || !location.startsWith("/WEB-INF/")) {
            return Headgate.builder().config(location).build();
        }
        try {
            URL resource = Optional.ofNullable(resources.find(location))
                    .orElseThrow(() -> new ConfigException(location + ": is not in the application"));
            return Headgate.builder().config(resource, location).build();
        } catch (MalformedURLException e) {
            throw new ConfigException(location + ": is not a path in the application", e);
        }
    }
}
