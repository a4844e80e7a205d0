package dev.headgate.internal.engine;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A bounded queue that takes no lock, and for which a request only counts once it is full. */
final class EventQueue<T> {
    final LongAdder dropped;

    private final Queue<T> items = new ConcurrentLinkedQueue<>();
    private final AtomicInteger size = new AtomicInteger();
    private final int most;
    private final Runnable wake;

    EventQueue(int most, LongAdder dropped, Runnable wake) {
        this.most = most;
        this.dropped = dropped;
        this.wake = wake;
    }

    boolean offer(Supplier<? extends T> item) {
        // Threads that race may each pass the bound by one.
        if (size.get() >= most) {
            dropped.increment();
            return false;
        }
        size.incrementAndGet();
        items.add(item.get());
        wake.run();
        return true;
    }

    @Nullable
    T poll() {
        T item = items.poll();
        if (item != null) {
            size.decrementAndGet();
        }
        return item;
    }

    boolean isEmpty() {
        return items.isEmpty();
    }

    void abandon() {
        while (poll() != null) {
            dropped.increment();
        }
    }
}
