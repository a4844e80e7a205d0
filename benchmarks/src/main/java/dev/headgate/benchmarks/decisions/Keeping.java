package dev.headgate.benchmarks.decisions;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headgate.config.Settings;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Where the limiters of a peer that has no keys of its own are kept. */
public enum Keeping {
    /** The fastest way, though it never forgets a key. */
    MAP("in a plain map"),
    /** As many keys as Headgate holds. With no expiry, so that a read takes no time stamp. */
    CACHE("in a bounded cache");

    final String label;

    Keeping(String label) {
        this.label = label;
    }

    <T> Function<String, T> byKey(Function<String, T> create) {
        if (this == CACHE) {
            LoadingCache<String, T> cache = Caffeine.newBuilder()
                    .maximumSize(Settings.builder().build().maxKeys())
                    .build(create::apply);
            return cache::get;
        }
        Map<String, T> map = new ConcurrentHashMap<>();
        return key -> {
            T known = map.get(key); // computeIfAbsent may lock
            return known != null ? known : map.computeIfAbsent(key, create);
        };
    }
}
