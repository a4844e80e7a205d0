package dev.headgate.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.config.Property;
import dev.headgate.config.RedisSettings;
import dev.headgate.config.Settings;
import dev.headgate.rule.ConfigException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;

/** Says in the words of {@code headgate.redis} what {@code spring.data.redis} says, with Boot's order of precedence. */
final class DataRedis {
    private static final String PREFIX = "spring.data.redis";

    private final Binder binder;
    private final List<Property> properties = new ArrayList<>();
    private final @Nullable SslBundle bundle;

    DataRedis(Environment environment, ListableBeanFactory beans) {
        Map<String, Object> connection = ServiceConnection.find(beans);
        Map<String, String> prefixed = new HashMap<>();
        connection.forEach((name, value) -> prefixed.put(PREFIX + "." + name, value.toString()));
        binder = connection.isEmpty()
                ? Binder.get(environment)
                : new Binder(new MapConfigurationPropertySource(prefixed));
        String named = text("ssl.bundle");
        boolean tls = binder.bind(PREFIX + ".ssl.enabled", Boolean.class).orElse(named != null);
        if (connection.get("ssl.bundle") instanceof SslBundle given) {
            bundle = given;
        } else {
            bundle = tls && named != null ? beans.getBean(SslBundles.class).getBundle(named) : null;
        }
        read(tls);
    }

    /** The properties, whose placeholders are already replaced. They name no server if the application names none. */
    List<Property> properties() {
        return properties;
    }

    /** Adds what no property can hold. */
    void addCertificates(Settings.Builder settings) {
        RedisSettings redis = settings.build().redis();
        if (bundle != null && redis != null) {
            settings.redis(redis.withTls(new RedisSettings.Tls(
                    bundle.getManagers().getTrustManagerFactory(),
                    bundle.getManagers().getKeyManagerFactory(),
                    listOf(bundle.getOptions().getEnabledProtocols()),
                    listOf(bundle.getOptions().getCiphers()))));
        }
    }

    private void read(boolean tls) {
        URI url = url();
        String scheme = tls || (url != null && url.getScheme().equals("rediss")) ? "rediss://" : "redis://";
        String database = url != null ? url.getRawPath() : "/" + Objects.requireNonNullElse(text("database"), "0");

        List<String> sentinels = servers("sentinel.nodes");
        List<String> cluster = servers("cluster.nodes");
        if (!sentinels.isEmpty() || text("sentinel.master") != null) {
            add("sentinels", addresses(scheme + sentinelCredentials(), sentinels, database), "sentinel.nodes");
            add("masterName", text("sentinel.master"), "sentinel.master");
        } else if (!cluster.isEmpty()) {
            add("cluster", addresses(scheme, cluster, ""), "cluster.nodes");
        } else if (!servers("masterreplica.nodes").isEmpty()) {
            throw new ConfigException(PREFIX + ".masterreplica.nodes: does not tell which node is the master, and which"
                    + " replica is near. Give headgate.redis.master and headgate.redis.replica");
        } else if (url != null) {
            add("master", scheme + url.getRawAuthority().replaceFirst(".*@", "") + database, "url");
        } else if (Stream.of("host", "port", "database", "password").anyMatch(name -> text(name) != null)) {
            String host = Objects.requireNonNullElse(text("host"), "localhost");
            String port = Objects.requireNonNullElse(text("port"), "6379");
            add("master", scheme + bracketed(host + ":" + port) + database, "host, port and database");
        }
        credentials(url);
    }

    /** A URL replaces the user and the password even if it has none. */
    private void credentials(@Nullable URI url) {
        if (url == null) {
            add("username", text("username"), "username");
            add("password", text("password"), "password");
            return;
        }
        // Not getUserInfo(), which is null if the host has an underscore.
        String given =
                url.getAuthority().substring(0, Math.max(0, url.getAuthority().lastIndexOf('@')));
        int colon = given.indexOf(':');
        add("username", given.substring(0, Math.max(0, colon)), "url");
        add("password", given.substring(colon + 1), "url");
    }

    private String sentinelCredentials() {
        String password = text("sentinel.password");
        String username = Objects.requireNonNullElse(text("sentinel.username"), "");
        return password == null ? "" : escaped(username) + ":" + escaped(password) + "@";
    }

    @SuppressWarnings("UnusedException") // Its message quotes the URL, which may hold a password.
    private @Nullable URI url() {
        String text = text("url");
        if (text == null) {
            return null;
        }
        var unreadable = new ConfigException(PREFIX + ".url: is not a Redis address; write redis://host:port");
        if (!text.matches("rediss?://[^/?#].*")) {
            throw unreadable;
        }
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            throw unreadable;
        }
    }

    private void add(String field, @Nullable String value, String source) {
        if (value != null && !value.isEmpty()) {
            properties.add(new Property("redis." + field, value, PREFIX + "." + source));
        }
    }

    private @Nullable String text(String name) {
        String text = binder.bind(PREFIX + "." + name, String.class).orElse("");
        return text.isEmpty() ? null : text;
    }

    private List<String> servers(String name) {
        return binder.bind(PREFIX + "." + name, Bindable.listOf(String.class)).orElse(List.of());
    }

    private static String addresses(String before, List<String> servers, String after) {
        return servers.stream()
                .map(server -> before + bracketed(server) + after)
                .collect(Collectors.joining(","));
    }

    /** Spring takes an IPv6 address with or without brackets. */
    private static String bracketed(String server) {
        return server.replaceFirst("^([^\\[]*:.*):(\\d+)$", "[$1]:$2");
    }

    private static List<String> listOf(String @Nullable [] names) {
        return names == null ? List.of() : List.of(names);
    }

    private static String escaped(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
