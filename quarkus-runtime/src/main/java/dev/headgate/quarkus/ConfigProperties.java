package dev.headgate.quarkus;

import dev.headgate.Headgate;
import dev.headgate.config.Property;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.syntax.Scalars;
import dev.headgate.rule.ConfigException;
import io.smallrye.config.common.utils.StringUtil;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/** Hands the properties under {@code headgate}, with profiles and expressions resolved, to the reader of headgate.yaml. */
final class ConfigProperties {
    private static final String PREFIX = "headgate.";
    private static final String REDIS = PREFIX + "redis.";
    private static final String FILE = PREFIX + "config";
    /** Lists that the reader does not split at commas, as Quarkus does. */
    private static final Pattern LIST = Pattern.compile(".*\\.(paths|roles|hosts|exempt\\.keys)");

    private static final Pattern NESTED =
            Pattern.compile("(?!when\\.missing)(exempt|overrides|reply|when|unless|failure-when)[.\\[].*");

    private final Config config;
    private final boolean redisOff;
    private final List<Property> properties = new ArrayList<>();
    private @Nullable Property firstWritten;

    ConfigProperties(Config config) {
        this.config = config;
        this.redisOff = config.getOptionalValue(REDIS + "enabled", String.class)
                .filter(word -> Scalars.isOff(word.strip()))
                .isPresent();
        TreeSet<String> keys = new TreeSet<>();
        config.getPropertyNames().forEach(keys::add);
        for (String key : keys) {
            // Without Redis its values are not read, so their variables need not be set.
            if (key.startsWith(PREFIX)
                    && !key.equals(FILE)
                    && !(redisOff && key.startsWith(REDIS))
                    && !hasOtherForm(key)) {
                read(key, config.getConfigValue(key));
            }
        }
    }

    /** A headgate.yaml serves in place of the properties. It has its own way of reading environment variables. */
    void applyTo(Headgate.Builder builder) {
        String location = config.getOptionalValue(FILE, String.class).orElse(null);
        String file = ConfigFile.locate(location, Thread.currentThread().getContextClassLoader(), System.getenv());
        if (redisOff) {
            builder.redis(null);
        }
        if (file == null) {
            builder.configProperties(List.of(properties), UnaryOperator.identity());
        } else if (firstWritten == null) {
            builder.config(file);
        } else {
            throw ConfigFile.besideFile(firstWritten.place(), location);
        }
    }

    /** A list can be given item by item, and joined; application.yaml gives both. The source of higher rank decides. */
    private boolean hasOtherForm(String key) {
        String list = key.replaceFirst("\\[\\d+]$", "");
        ConfigValue joined = config.getConfigValue(list);
        ConfigValue items = config.getConfigValue(list + "[0]");
        if (joined.getRawValue() == null || items.getRawValue() == null) {
            return false;
        }
        return key.equals(list) != (joined.getSourceOrdinal() > items.getSourceOrdinal());
    }

    private void read(String key, ConfigValue found) {
        boolean variable = String.valueOf(found.getSourceName()).startsWith("EnvConfigSource");
        String name = key.substring(PREFIX.length()).replaceAll("\\.\"([^\"]*)\"", "[$1]");
        String field = variable ? ofVariable(name) : name;
        if (field == null) {
            return;
        }
        String value = found.getValue();
        if (value == null) {
            throw new ConfigException(key + ": has an expression that is not defined, and has no default");
        }
        if (LIST.matcher(field).matches() && !value.isEmpty()) {
            String[] items = StringUtil.split(value);
            for (int i = 0; i < items.length; i++) {
                properties.add(new Property(field + "[" + i + "]", items[i].strip(), key));
            }
        } else {
            properties.add(new Property(field, value, key));
        }
        if (!variable && firstWritten == null) {
            firstWritten = new Property(field, value, key);
        }
    }

    /**
     * Quarkus lists HEADGATE_REDIS_MAX_WAIT as {@code redis.max.wait}. The environment is shared with other programs, so
     * a variable that names no field is not an error.
     */
    private static @Nullable String ofVariable(String name) {
        if (ConfigFile.isServiceLink(name)) {
            return null;
        }
        for (String spelling : List.of(name, name.replace('.', '-'))) {
            String[] words = spelling.split("\\.", 2);
            if (ConfigFile.hasField(words[0].replaceFirst("\\[.*", ""))) {
                if (words.length == 1) {
                    return spelling;
                }
                String field = words[1].replace("failure.when", "failure-when").replace("content.type", "content-type");
                return words[0] + "." + (NESTED.matcher(field).matches() ? field : field.replace('.', '-'));
            }
        }
        return null;
    }
}
