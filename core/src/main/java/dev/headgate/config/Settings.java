package dev.headgate.config;

import dev.headgate.annotations.By;
import dev.headgate.internal.config.Checks;
import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import jakarta.validation.constraints.Pattern;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/**
 * Everything in headgate.yaml but the rules. Make one with {@link #builder()}, which checks each value.
 *
 * @param region where this node runs
 * @param trustedProxies the addresses and ranges whose forwarding headers are believed
 * @param forwardedHeader the one header in which those proxies name the client
 * @param dimensions each defined dimension's source: {@code principal}, or a request part such as {@code header:N}
 * @param maxKeys the most keys that this node tracks, over all rules
 * @param maxBlockedThreads the most threads of a container that waiting requests may hold
 * @param headers the rate limit headers on responses
 * @param history where a node without Redis keeps live rules, audit log and long windows; null for beside its file
 * @param redis how to share limits; null for one node
 */
public record Settings(
        String region,
        List<String> trustedProxies,
        String forwardedHeader,
        Map<String, String> dimensions,
        long maxKeys,
        int maxBlockedThreads,
        HeaderStyle headers,
        @Nullable Path history,
        @Nullable RedisSettings redis) {
    /** The source that is the name of the authenticated user. */
    public static final String PRINCIPAL = "principal";

    private static final int HEAP_SHARE_DIVISOR = 4;
    private static final int BYTES_PER_KEY = 800;
    private static final long MOST_KEYS = 1_000_000_000;

    public Settings {
        trustedProxies = List.copyOf(trustedProxies);
        dimensions = Map.copyOf(dimensions);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** One node, trusting no proxy. */
    public static Settings defaults() {
        return builder().build();
    }

    /** Builds {@link Settings}. A bad value throws {@link ConfigException} at once. */
    public static final class Builder {
        @Pattern(regexp = Checks.LABEL, message = Checks.NO_LABEL)
        private String region = "default";

        private List<String> trustedProxies = List.of();
        private String forwardedHeader = "X-Forwarded-For";
        private final Map<String, String> dimensions =
                new HashMap<>(Map.of(By.USER, PRINCIPAL, By.API_KEY, By.HEADER + "X-API-Key"));

        @Range(min = 1, max = MOST_KEYS, message = "must be between 1 and " + MOST_KEYS)
        private long maxKeys =
                Math.min(MOST_KEYS, Runtime.getRuntime().maxMemory() / HEAP_SHARE_DIVISOR / BYTES_PER_KEY);

        @Range(min = 1, max = 1_000_000, message = "must be between 1 and 1000000")
        private long maxBlockedThreads = 128;

        private HeaderStyle headers = HeaderStyle.STANDARD;
        private @Nullable Path history;
        private @Nullable RedisSettings redis;

        private Builder() {}

        public Builder region(String region) {
            this.region = Checks.valid(this, "region", Words.trim(region));
            return this;
        }

        public Builder trustedProxies(String... ranges) {
            return trustedProxies(Arrays.asList(ranges));
        }

        public Builder trustedProxies(List<String> ranges) {
            trustedProxies = Checks.field(
                    "trustedProxies",
                    () -> ranges.stream().map(AddressRanges::check).toList());
            return this;
        }

        /** X-Forwarded-For by default; also Forwarded (RFC 7239), or a header of one address, such as X-Real-IP. */
        public Builder forwardedHeader(String name) {
            forwardedHeader = Checks.field("forwardedHeader", () -> Dimensions.requestPart(By.HEADER + name))
                    .substring(By.HEADER.length());
            return this;
        }

        /** Defines a dimension, or moves one: {@code dimension("tenant", "header:X-Tenant")}. */
        public Builder dimension(String name, String source) {
            String dimension = Checks.field("dimensions", () -> Dimensions.name(name));
            String field = "dimensions." + dimension;
            Checks.require(!Dimensions.FIXED.contains(dimension), field, "is built in and takes no source");
            boolean principal = Words.same(source, PRINCIPAL);
            Checks.require(
                    principal || source.contains(":"),
                    field,
                    Words.quote(source) + " is not a source; write principal, header:N, query:N, cookie:N, path:N,"
                            + " form:N, json:POINTER or claim:N");
            dimensions.put(
                    dimension, principal ? PRINCIPAL : Checks.field(field, () -> Dimensions.requestPart(source)));
            return this;
        }

        /** By default, what fits a quarter of the heap at 800 bytes a key, which covers the busiest. */
        public Builder maxKeys(long maxKeys) {
            this.maxKeys = Checks.valid(this, "maxKeys", maxKeys);
            return this;
        }

        /** Keep it well below the container's pool, which is 200 by default in Jetty and Tomcat. */
        public Builder maxBlockedThreads(long threads) {
            this.maxBlockedThreads = Checks.valid(this, "maxBlockedThreads", threads);
            return this;
        }

        public Builder headers(HeaderStyle headers) {
            this.headers = headers;
            return this;
        }

        /** A directory, which is made when it is first needed. */
        public Builder history(@Nullable Path directory) {
            this.history = directory;
            return this;
        }

        public Builder redis(@Nullable RedisSettings redis) {
            this.redis = redis != null && redis.enabled() ? redis : null;
            return this;
        }

        public Settings build() {
            return new Settings(
                    region,
                    trustedProxies,
                    forwardedHeader,
                    dimensions,
                    maxKeys,
                    (int) maxBlockedThreads,
                    headers,
                    history,
                    redis);
        }
    }

    /** A builder that starts from these settings. */
    public Builder toBuilder() {
        Builder builder = builder().headers(headers).history(history).redis(redis);
        builder.region = region;
        builder.trustedProxies = trustedProxies;
        builder.forwardedHeader = forwardedHeader;
        builder.dimensions.putAll(dimensions);
        builder.maxKeys = maxKeys;
        builder.maxBlockedThreads = maxBlockedThreads;
        return builder;
    }
}
