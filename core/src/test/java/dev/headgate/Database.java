package dev.headgate;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** A table of numbers by key, which can be down. */
final class Database implements Function<String, Integer> {
    final Map<String, Integer> rows = new ConcurrentHashMap<>();
    final List<String> reads = new CopyOnWriteArrayList<>();
    volatile boolean down;

    Database with(String key, int value) {
        rows.put(key, value);
        return this;
    }

    @Override
    public Integer apply(String key) {
        reads.add(key);
        if (down) {
            throw new IllegalStateException("no connection");
        }
        return rows.get(key);
    }
}
