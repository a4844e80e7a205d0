package dev.headgate.jaxrs.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jspecify.annotations.Nullable;

/** Names the adapter's filter to MicroProfile OpenAPI, which discovers none. Any other source of settings overrides it. */
public final class OpenApiDefaults implements ConfigSource {
    private final Map<String, String> properties = new HashMap<>();

    public OpenApiDefaults() {
        // On Quarkus, the extension adds a filter of its own.
        if (has("org.eclipse.microprofile.openapi.OASFilter") && !has("io.quarkus.runtime.Quarkus")) {
            properties.put("mp.openapi.filter", "dev.headgate.jaxrs.RateLimitOpenApiFilter");
            if (System.getProperty("wlp.install.dir") != null) {
                // Open Liberty would take the document of its last run from disk, unfiltered, unless a setting differs.
                properties.put("mp.openapi.scan.exclude.classes", "dev.headgate.Run" + System.currentTimeMillis());
            }
        }
    }

    @Override
    public Set<String> getPropertyNames() {
        return Set.copyOf(properties.keySet());
    }

    @Override
    public @Nullable String getValue(String name) {
        return properties.get(name);
    }

    @Override
    public String getName() {
        return "Headgate";
    }

    @Override
    public int getOrdinal() {
        return 1;
    }

    private static boolean has(String type) {
        try {
            Class.forName(type, false, OpenApiDefaults.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
