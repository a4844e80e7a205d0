package dev.headgate.internal.config;

import dev.headgate.config.Property;
import dev.headgate.config.Settings;
import dev.headgate.internal.rule.RuleSpec;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a headgate.yaml says. Each way of reading one throws {@link ConfigException} with file, line, field and cause.
 *
 * @param settings everything but the rules
 * @param rules the rules as written, which a {@link dev.headgate.internal.rule.LayeredRules} completes and checks
 * @param source how to read it again, to follow edits; null if it cannot change
 */
public record ConfigFile(
        Settings settings, List<RuleSpec> rules, @Nullable ConfigSource source) {
    static final int LARGEST_BYTES = 2 << 20;
    static final String LARGEST = "2 MiB";

    private static final String CLASS_PATH = "classpath:";

    /** Returns the history directory: the one that is set, or else one beside a file that is named by its path. */
    public @Nullable Path history(Settings inForce) {
        Path file = source == null ? null : source.file;
        return inForce.history() != null || file == null
                ? inForce.history()
                : file.resolveSibling(file.getFileName() + ".history");
    }

    /** What applies without a file. */
    public static ConfigFile empty() {
        return new ConfigFile(Settings.defaults(), List.of(), null);
    }

    /**
     * Reads the first that is given of: the location, the system property {@code headgate.config}, the environment
     * variable {@code HEADGATE_CONFIG}, and headgate.yaml (or .yml) on the class path. With none, all is default.
     *
     * @param location a file's path, or {@code classpath:} and a resource's name
     * @param skipRedis whether the application gives those settings itself, so that the file's need not be complete
     */
    public static ConfigFile discover(
            @Nullable String location, ClassLoader loader, Map<String, String> environment, boolean skipRedis) {
        String named = locate(location, loader, environment);
        if (named == null || !named.startsWith(CLASS_PATH)) {
            return named == null ? empty() : read(Path.of(named), skipRedis);
        }
        String name = named.substring(CLASS_PATH.length());
        URL resource = loader.getResource(name.replaceFirst("^/", ""));
        if (resource == null) {
            throw new ConfigException(name + ": is not on the class path");
        }
        return follow(resource, name, skipRedis);
    }

    /** Returns the location that {@link #discover} would read, if there is one. */
    public static @Nullable String locate(
            @Nullable String location, ClassLoader loader, Map<String, String> environment) {
        return Stream.of(location, System.getProperty("headgate.config"), environment.get("HEADGATE_CONFIG"))
                .filter(Objects::nonNull)
                .map(String::strip)
                .filter(candidate -> !candidate.isEmpty())
                .findFirst()
                .or(() -> Stream.of("headgate.yaml", "headgate.yml")
                        .filter(name -> loader.getResource(name) != null)
                        .findFirst()
                        .map(name -> CLASS_PATH + name))
                .orElse(null);
    }

    public static ConfigFile read(Path file) {
        return read(file, false);
    }

    public static ConfigFile read(Path file, boolean skipRedis) {
        // A pipe can be read only once.
        return read(
                new ConfigSource(() -> Files.newInputStream(file), file.toString(), file, skipRedis),
                Files.isRegularFile(file));
    }

    /** Reads a resource of the application. If it is a plain file, a limiter follows its edits. */
    public static ConfigFile follow(URL resource, String name, boolean skipRedis) {
        boolean plain = resource.getProtocol().equals("file");
        return read(new ConfigSource(() -> open(resource, plain), name, null, skipRedis), plain);
    }

    private static InputStream open(URL resource, boolean plain) throws IOException {
        // Not through the container's own URL, behind which Tomcat keeps a copy for five seconds.
        URLConnection connection = (plain ? new URL(resource.toExternalForm()) : resource).openConnection();
        connection.setUseCaches(false); // a cached connection would hold a jar open after an undeploy
        return connection.getInputStream();
    }

    /** Reads text, with the process's environment for its variables. */
    public static ConfigFile parse(String text, String name) {
        return parse(text, name, System.getenv());
    }

    /** Reads what a file says, or has come to say. */
    public static ConfigFile parse(String text, ConfigSource source) {
        Element root = YamlTree.parse(text, source.name);
        if (source.skipRedis && root instanceof Element.Mapping all) {
            root = new Element.Mapping(
                    all.place(),
                    all.entries().stream()
                            .filter(member -> !Words.same(member.key().text(), "redis"))
                            .toList());
        }
        return of(root, new Values(System.getenv()));
    }

    /** Reads text that may see only the given variables, as text from a remote editor must. */
    public static ConfigFile parse(String text, String name, Map<String, String> environment) {
        requireSmall(text.length(), name);
        return of(YamlTree.parse(text, name), new Values(environment));
    }

    /** Reads what a framework has flattened into properties. */
    public static ConfigFile of(List<List<Property>> sources, UnaryOperator<String> expander) {
        return of(PropertyTree.of(sources), new Values(expander));
    }

    /** Whether the name, in any spelling, is that of a field at the top level. */
    public static boolean hasField(String name) {
        return new SettingsReader(new Values(Map.of()))
                .topLevel((field, node) -> {}).keySet().stream().anyMatch(field -> Words.same(field, name));
    }

    /** Whether a variable, in lower case and with dots, is one that Kubernetes defines for a service named headgate-redis. */
    public static boolean isServiceLink(String name) {
        return name.matches("redis\\.(.*\\.)?(port|service)\\b.*");
    }

    /** The error for a property, written at that place, in an application that also has a file. */
    public static ConfigException besideFile(String place, @Nullable String location) {
        return new ConfigException(place + ": the application also has "
                + Objects.requireNonNullElse(location, "a headgate.yaml") + "; keep the settings in one of the two");
    }

    private static ConfigFile of(Element root, Values values) {
        List<RuleSpec> rules = new ArrayList<>();
        Settings settings = new SettingsReader(values)
                .read(root, (field, node) -> rules.addAll(new RulesReader(values).rules(node)));
        return new ConfigFile(settings, List.copyOf(rules), null);
    }

    static ConfigFile read(ConfigSource source, boolean followed) {
        if (source.firstText.isBlank()) {
            System.getLogger(ConfigFile.class.getName())
                    .log(Level.WARNING, "{0} is empty, so it gives no rules and no settings", source.name);
        }
        ConfigFile file = parse(source.firstText, source);
        return new ConfigFile(file.settings, file.rules, followed ? source : null);
    }

    static void requireSmall(int size, String name) {
        if (size > LARGEST_BYTES) {
            throw new ConfigException(name + ": is larger than the limit of " + LARGEST);
        }
    }
}
