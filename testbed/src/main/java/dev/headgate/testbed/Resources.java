package dev.headgate.testbed;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;

/** Things to close together, the newest first. */
public final class Resources implements AutoCloseable {
    private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();

    public <T extends AutoCloseable> T add(T resource) {
        open.push(resource);
        return resource;
    }

    /** Runs a fixture's set-up, and closes what it had opened if it fails half way. */
    public <T> T setUp(Supplier<T> steps) {
        try {
            return steps.get();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        AutoCloseable newest = open.poll();
        if (newest == null) {
            return;
        }
        try {
            newest.close();
        } catch (Exception e) {
            throw new IllegalStateException("Cannot close " + newest, e);
        } finally {
            close();
        }
    }
}
