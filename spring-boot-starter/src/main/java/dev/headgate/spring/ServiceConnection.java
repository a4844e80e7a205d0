package dev.headgate.spring;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.ClassUtils;

/**
 * The bean by which Testcontainers, Docker Compose or a cloud's starter replaces {@code spring.data.redis}, read back
 * into those properties. Boot 3 and 4 give it the same getters under two names, so they are called by reflection.
 */
final class ServiceConnection {
    private static final List<String> TYPES = List.of(
            "org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails",
            "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails");

    private ServiceConnection() {}

    /** The values by their names under {@code spring.data.redis}; empty if there is no such bean. */
    static Map<String, Object> find(ListableBeanFactory beans) {
        return TYPES.stream()
                .filter(name -> ClassUtils.isPresent(name, null))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .flatMap(type -> beans.getBeanProvider(type).stream()
                        // Boot's own only repeats the properties, and leaves out whether a URL asks for TLS.
                        .filter(bean -> !bean.getClass().getName().startsWith(type.getPackageName() + ".Properties")))
                .findFirst()
                .map(ServiceConnection::read)
                .orElse(Map.of());
    }

    private static Map<String, Object> read(Object bean) {
        BeanWrapper details = PropertyAccessorFactory.forBeanPropertyAccess(bean);
        String kind = get(details, "sentinel") != null
                ? "sentinel"
                : get(details, "cluster") != null ? "cluster" : "standalone";
        Map<String, String> getters = new HashMap<>(Map.of(
                "username",
                "username",
                "password",
                "password",
                "host",
                kind + ".host",
                "port",
                kind + ".port",
                "database",
                kind + ".database",
                "ssl.bundle",
                details.isReadableProperty("sslBundle") ? "sslBundle" : kind + ".sslBundle"));
        List.of("sentinel.nodes", "sentinel.master", "sentinel.username", "sentinel.password", "cluster.nodes")
                .forEach(name -> getters.put(name, name));
        getters.put("masterreplica.nodes", "masterReplica.nodes");

        Map<String, Object> values = new HashMap<>();
        getters.forEach((name, getter) -> {
            Object value = get(details, getter);
            if (value != null) {
                values.put(name, value instanceof List<?> nodes ? addresses(nodes) : value);
            }
        });
        return values;
    }

    private static @Nullable Object get(BeanWrapper details, String path) {
        return details.isReadableProperty(path) ? details.getPropertyValue(path) : null;
    }

    private static String addresses(List<?> nodes) {
        return nodes.stream()
                .map(DirectFieldAccessor::new)
                .map(node -> node.getPropertyValue("host") + ":" + node.getPropertyValue("port"))
                .collect(Collectors.joining(","));
    }
}
