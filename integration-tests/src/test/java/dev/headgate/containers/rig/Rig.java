package dev.headgate.containers.rig;

import dev.headgate.Headgate;
import dev.headgate.time.FakeClock;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/**
 * What a test shares with the application that it deployed. In the embedded container it stays outside the WAR, so
 * both see one copy.
 */
public final class Rig {
    public static final FakeClock CLOCK = new FakeClock();
    public static final List<WeakReference<ClassLoader>> LOADERS = new CopyOnWriteArrayList<>();
    public static final Map<String, Headgate> LIMITERS = new ConcurrentHashMap<>();

    private static final Map<String, Integer> COUNTS = new ConcurrentHashMap<>();
    private static final Map<String, CompletableFuture<Void>> GATES = new ConcurrentHashMap<>();

    private Rig() {}

    public static String note(String event) {
        COUNTS.merge(event, 1, Integer::sum);
        return event;
    }

    public static int count(String event) {
        return COUNTS.getOrDefault(event, 0);
    }

    /** Notes an arrival at a gate. The result completes when the test opens it. */
    public static CompletableFuture<Void> arrive(String gate) {
        note(gate);
        return gate(gate).copy().orTimeout(1, TimeUnit.MINUTES);
    }

    public static void open(String gate) {
        gate(gate).complete(null);
    }

    /** How many other threads are inside an adapter. */
    public static long threadsInAdapters() {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread -> thread.getKey() != Thread.currentThread())
                .filter(thread -> Arrays.stream(thread.getValue())
                        .anyMatch(
                                frame -> frame.getClassName().matches("dev\\.headgate\\.(servlet|jaxrs|quarkus)\\..*")))
                .count();
    }

    private static CompletableFuture<Void> gate(String name) {
        return GATES.computeIfAbsent(name, key -> new CompletableFuture<>());
    }
}
