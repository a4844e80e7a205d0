package dev.headgate.spring;

import dev.headgate.Headgate;
import dev.headgate.config.Property;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.rule.ConfigException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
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
    /** What Kubernetes defines for a service named headgate-redis. */
    private static final Pattern SERVICE_LINK = Pattern.compile("redis\\.(.*\\.)?(port|service)\\b.*");

    private final ConfigurableEnvironment environment;
    private final List<List<Property>> sources = new ArrayList<>();
    private @Nullable Property firstWritten;

    ApplicationProperties(ConfigurableEnvironment environment) {
        this.environment = environment;
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> listed) {
                sources.add(read(listed));
            }
        }
    }

    /** A headgate.yaml serves in place of the properties. It has its own way of reading environment variables. */
    void applyTo(Headgate.Builder builder) {
        String location = environment.getProperty(PREFIX + "config");
        ClassLoader loader = Objects.requireNonNull(ClassUtils.getDefaultClassLoader());
        String file = ConfigFile.locate(location, loader, System.getenv());
        if (file == null) {
            builder.configProperties(sources, this::expand);
        } else if (firstWritten == null) {
            builder.config(file);
        } else {
            throw new ConfigException(firstWritten.place() + ": " + PREFIX + firstWritten.name()
                    + ": the application also has " + Objects.requireNonNullElse(location, "a headgate.yaml")
                    + "; keep the settings in one of the two");
        }
    }

    private List<Property> read(EnumerablePropertySource<?> source) {
        boolean variables = source instanceof SystemEnvironmentPropertySource;
        List<Property> properties = new ArrayList<>();
        for (String key : source.getPropertyNames()) {
            String name = variables ? ofVariable(key) : ofProperty(key);
            if (name != null) {
                var property = new Property(name, Objects.toString(source.getProperty(key), ""), place(source, key));
                properties.add(property);
                if (!variables && firstWritten == null) {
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
        if (name == null || SERVICE_LINK.matcher(name).matches()) {
            return null;
        }
        String indexed = name.replaceAll("\\.(\\d+)\\b", "[$1]");
        // The first word may be written in two, as in HEADGATE_MAX_KEYS.
        for (String spelling : List.of(indexed, indexed.replaceFirst("\\.", ""))) {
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
