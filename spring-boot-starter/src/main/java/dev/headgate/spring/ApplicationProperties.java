package dev.headgate.spring;

import dev.headgate.Headgate;
import dev.headgate.config.Property;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.syntax.Scalars;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.ClassUtils;

/**
 * Hands the properties under {@code headgate} to the reader of headgate.yaml. Boot's binder would lose their lines, and
 * silently drop characters from keys.
 */
final class ApplicationProperties {
    private static final String PREFIX = "headgate.";
    private static final List<String> OWN = List.of("config", "enabled");

    private static final List<String> SERVERS = List.of("master", "sentinels", "cluster", "redissonConfig");

    private final ConfigurableEnvironment environment;
    private final List<List<Property>> sources = new ArrayList<>();
    private @Nullable Property firstWritten;

    /** @param withoutRedis whether to switch Redis off, whatever the properties say */
    ApplicationProperties(ConfigurableEnvironment environment, boolean withoutRedis) {
        this.environment = environment;
        if (withoutRedis) {
            sources.add(List.of(new Property("redis.enabled", "false", "the test")));
        }
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> listed) {
                sources.add(read(listed));
            }
        }
    }

    /** A headgate.yaml serves in place of the properties. It has its own way of reading environment variables. */
    void applyTo(Headgate.Builder builder, ListableBeanFactory beans) {
        String location = environment.getProperty(PREFIX + "config");
        ClassLoader loader = Objects.requireNonNull(ClassUtils.getDefaultClassLoader());
        String file = ConfigFile.locate(location, loader, System.getenv());
        boolean redisOff = redis("enabled").limit(1).anyMatch(this::switchesRedisOff);
        if (file == null) {
            Set<String> expanded = new HashSet<>();
            if (!redisOff && lacksServer()) {
                var springs = new DataRedis(environment, beans);
                sources.add(springs.properties());
                springs.properties().forEach(property -> expanded.add(property.value()));
                builder.settings(springs::addCertificates);
            }
            builder.configProperties(sources, text -> expanded.contains(text) ? text : expand(text));
        } else if (firstWritten == null) {
            builder.config(file);
        } else {
            throw ConfigFile.besideFile(firstWritten.place() + ": " + PREFIX + firstWritten.name(), location);
        }
        if (redisOff) {
            builder.redis(null);
        }
    }

    /** Only a namespace asks for sharing: Spring's own Redis may be there for a cache, or for sessions. */
    private boolean lacksServer() {
        return redis("namespace").findAny().isPresent()
                && SERVERS.stream().flatMap(this::redis).findAny().isEmpty();
    }

    /** The one property that may stand beside a file, so that a test or a profile can do without Redis. */
    private boolean switchesRedisOff(Property property) {
        return isRedis("enabled", property) && Scalars.isOff(environment.resolvePlaceholders(property.value()));
    }

    private Stream<Property> redis(String field) {
        return sources.stream().flatMap(List::stream).filter(property -> isRedis(field, property));
    }

    private static boolean isRedis(String field, Property property) {
        String[] words = property.name().split("[.\\[]", -1);
        return words.length > 1 && Words.same(words[0], "redis") && Words.same(words[1], field);
    }

    private List<Property> read(EnumerablePropertySource<?> source) {
        boolean variables = source instanceof SystemEnvironmentPropertySource;
        List<Property> properties = new ArrayList<>();
        for (String key : source.getPropertyNames()) {
            String name = variables ? ofVariable(key) : ofProperty(key);
            if (name != null) {
                var property = new Property(name, Objects.toString(source.getProperty(key), ""), place(source, key));
                properties.add(property);
                if (!variables && firstWritten == null && !switchesRedisOff(property)) {
                    firstWritten = property;
                }
            }
        }
        return properties;
    }

    private static @Nullable String ofProperty(String key) {
        String name = key.regionMatches(true, 0, PREFIX, 0, PREFIX.length()) ? key.substring(PREFIX.length()) : null;
        return name == null || OWN.contains(name) ? null : name;
    }

    /** The environment is shared with other programs, so a variable that names no field is not an error. */
    private static @Nullable String ofVariable(String variable) {
        String name = ofProperty(variable.toLowerCase(Locale.ROOT).replace('_', '.'));
        if (name == null || ConfigFile.isServiceLink(name)) {
            return null;
        }
        String indexed = name.replaceAll("\\.(\\d+)\\b", "[$1]");
        // The first word may be written in several, as in HEADGATE_MAX_BLOCKED_THREADS.
        for (String spelling : List.of(indexed, indexed.replaceFirst("\\.", ""), indexed.replace(".", ""))) {
            if (ConfigFile.hasField(spelling.split("[.\\[]", -1)[0])) {
                return spelling;
            }
        }
        return null;
    }

    private static String place(PropertySource<?> source, String key) {
        Origin origin = OriginLookup.getOrigin(source, key);
        if (origin instanceof TextResourceOrigin text && text.getResource() != null && text.getLocation() != null) {
            return text.getResource().getFilename() + " line "
                    + (text.getLocation().getLine() + 1);
        }
        return key + " in " + source.getName();
    }

    @SuppressWarnings("UnusedException") // Its message quotes the value, which may hold a password.
    private String expand(String text) {
        try {
            return environment.resolveRequiredPlaceholders(text);
        } catch (IllegalArgumentException e) {
            throw new ConfigException(String.valueOf(e.getMessage()).replaceFirst("(?s) in value .*", ""));
        }
    }
}
