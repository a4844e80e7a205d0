package dev.headgate;

import dev.headgate.config.ConfigFile;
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
public final class Deployment {
    /** The servlet context attribute that holds the limiter. One that the application sets is closed on undeploy. */
    public static final String ATTRIBUTE = "dev.headgate.Headgate";

    /** The context-param that names the configuration file. */
    public static final String CONFIG_PARAMETER = "headgate.config";

    private static final String STATE = "dev.headgate.Deployment";

    /** Finds a file of the application, as {@code ServletContext.getResource} does. */
    public interface Resources {
        @Nullable
        URL find(String path) throws MalformedURLException;
    }

    private final Headgate headgate;
    private final @Nullable String config;
    private final AtomicBoolean mustClose;

    private Deployment(Headgate headgate, @Nullable String config, boolean owned) {
        this.headgate = headgate;
        this.config = config;
        this.mustClose = new AtomicBoolean(owned);
    }

    /**
     * For adapters: finds the application's limiter, or makes it.
     *
     * @param resources finds the application's files, such as those under /WEB-INF
     * @param supplied a limiter that was handed to the adapter, and that its giver closes
     * @param config the location of the file to build one from
     */
    public static synchronized Deployment join(
            Function<String, @Nullable Object> attribute,
            BiConsumer<String, Object> setAttribute,
            Resources resources,
            @Nullable Headgate supplied,
            @Nullable String config) {
        Headgate existing = (Headgate) attribute.apply(ATTRIBUTE);
        if (supplied != null && existing != null && supplied != existing) {
            throw new ConfigException("the application has two limiters; set yours as the servlet context attribute "
                    + ATTRIBUTE + " in a ServletContextListener, before any adapter starts");
        }
        Headgate given = supplied != null ? supplied : existing;
        Deployment deployment = (Deployment) attribute.apply(STATE);
        if (deployment == null) {
            deployment = given != null
                    ? new Deployment(given, null, supplied == null)
                    : new Deployment(build(config, resources), config, true);
            setAttribute.accept(STATE, deployment);
            setAttribute.accept(ATTRIBUTE, deployment.headgate);
        }
        if (config != null && !config.equals(deployment.config)) {
            System.getLogger(Deployment.class.getName())
                    .log(
                            Level.WARNING,
                            config + " is not read, because the application already has a limiter. Give the file to "
                                    + "your builder, or name it in the context-param " + CONFIG_PARAMETER + ".");
        }
        return deployment;
    }

    /** The limiter that an adapter or the application has put among the attributes. */
    public static Headgate headgate(Function<String, @Nullable Object> attribute) {
        if (attribute.apply(ATTRIBUTE) instanceof Headgate headgate) {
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

    /** Closes the application's limiter, also if no adapter ever came to use it. */
    public static void close(Function<String, @Nullable Object> attribute) {
        if (attribute.apply(STATE) instanceof Deployment deployment) {
            deployment.close();
        } else if (attribute.apply(ATTRIBUTE) instanceof Headgate headgate) {
            headgate.close();
        }
    }

    /** Closes the limiter, once, unless it belongs to whoever handed it to an adapter. */
    public void close() {
        if (mustClose.getAndSet(false)) {
            headgate.close();
            RecordCaches.release();
        }
    }

    private static Headgate build(@Nullable String config, Resources resources) {
        String location = config == null ? null : config.strip().replaceFirst("^WEB-INF/", "/WEB-INF/");
        if (location == null || !location.startsWith("/WEB-INF/")) {
            return Headgate.builder().config(location).build();
        }
        try {
            URL resource = Optional.ofNullable(resources.find(location))
                    .orElseThrow(() -> new ConfigException(location + ": is not in the application"));
            return Headgate.builder()
                    .config(ConfigFile.follow(resource, location))
                    .build();
        } catch (MalformedURLException e) {
            throw new ConfigException(location + ": is not a path in the application", e);
        }
    }
}
