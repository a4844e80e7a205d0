package dev.headgate.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * Lets a few requests through to an observer each time that it is opened. While it is shut it costs a request one
 * read of memory that nobody writes, which is less than drawing a random number.
 */
final class Sampler {
    private volatile @Nullable Observer observer;
    private int left;

    synchronized void open(Observer to, int samples) {
        left = samples;
        observer = to;
    }

    boolean isOpen() {
        return observer != null;
    }

    /** Takes one sample, and returns whom to show it to; null if other threads have taken the last. */
    synchronized @Nullable Observer draw() {
        Observer to = observer;
        if (--left <= 0) {
            observer = null;
        }
        return to;
    }

    void requested(String rule, Object key) {
        Observer to = draw();
        if (to != null) {
            to.requested(rule, key);
        }
    }

    /** Returns when a decision starts, if it is to be timed, or else 0. */
    long start() {
        return isOpen() ? System.nanoTime() : 0;
    }

    void stop(long start) {
        if (start != 0) {
            long nanos = System.nanoTime() - start;
            Observer to = draw();
            if (to != null) {
                to.decided(nanos);
            }
        }
    }
}
