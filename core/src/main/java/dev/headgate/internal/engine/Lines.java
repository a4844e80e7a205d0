package dev.headgate.internal.engine;

import dev.headgate.config.Settings;
import dev.headgate.internal.share.Ticket;
import dev.headgate.internal.window.Counter;
import dev.headgate.time.Clock;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** All who wait, within bounds. A key's queue is first come, first served, unless its rule ranks requests: while it has one, no request passes it. */
final class Lines {
    static final int MOST_PER_KEY = 1_000;
    static final int MOST_IN_ALL = 10_000;

    final BlockedThreads threads;

    private final Map<Counter, Deque<Waiter>> lines = new ConcurrentHashMap<>();
    private final Semaphore places = new Semaphore(MOST_IN_ALL);
    private final Clock clock;
    private final long mostTopUps;
    private final AtomicInteger topUps = new AtomicInteger();
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private volatile LongConsumer topUpTimes = nanos -> {};
    private volatile boolean closed;

    Lines(Clock clock, Settings settings) {
        this.mostTopUps = Ticket.mostOnANode(settings.maxKeys());
        this.clock = clock;
        this.threads = new BlockedThreads(settings.maxBlockedThreads());
    }

    /** Returns whether one more request may wait for the master. */
    boolean beginTopUp() {
        if (topUps.incrementAndGet() <= mostTopUps && !closed) {
            return true;
        }
        countDown();
        return false;
    }

    void endTopUp(long nanos) {
        topUpTimes.accept(nanos);
        countDown();
    }

    private void countDown() {
        if (topUps.decrementAndGet() == 0 && closed) {
            drained.complete(null);
        }
    }

    void onTopUpTime(LongConsumer listener) {
        topUpTimes = listener;
    }

    /** Returns false if the line is full, and all in it go before this one. */
    boolean join(Counter counter, Waiter waiter) {
        if (offer(counter, waiter)) {
            return true;
        }
        Waiter last = waiter.isRanked() ? pick(counter, Waiter.ORDER.reversed(), true) : null;
        if (last == null || Waiter.ORDER.compare(waiter, last) >= 0) {
            return false;
        }
        // It cannot be told here: this thread holds the lock of a waiter already.
        counter.lock();
        try {
            Deque<Waiter> line = lines.get(counter);
            if (line == null || !line.remove(last)) {
                return false;
            }
            line.add(waiter);
        } finally {
            counter.unlock();
        }
        clock.schedule(0, last::giveUp);
        return true;
    }

    private boolean offer(Counter counter, Waiter waiter) {
        if (!places.tryAcquire()) {
            return false;
        }
        counter.lock();
        try {
            counter.set(Counter.QUEUED);
            if (lines.computeIfAbsent(counter, key -> new LinkedBlockingDeque<>(MOST_PER_KEY))
                    .offer(waiter)) {
                return true;
            }
        } finally {
            counter.unlock();
        }
        places.release();
        return false;
    }

    void leave(Counter counter, Waiter waiter) {
        counter.lock();
        try {
            Deque<Waiter> line = lines.get(counter);
            if (line == null || !line.remove(waiter)) {
                return; // it has lost its place to another
            }
            if (line.isEmpty()) {
                lines.remove(counter);
                counter.unset(Counter.QUEUED);
            }
        } finally {
            counter.unlock();
        }
        places.release();
        wake(counter);
    }

    boolean isFirst(Counter counter, Waiter waiter) {
        return waiter.equals(pick(counter, Waiter.ORDER, false));
    }

    /** Returns the least of a line, and of equals the one nearest to its front, or to its back. */
    private @Nullable Waiter pick(Counter counter, Comparator<Waiter> order, boolean fromBack) {
        Deque<Waiter> line = lines.get(counter);
        if (line == null) {
            return null;
        }
        Waiter least = fromBack ? line.peekLast() : line.peek();
        if (least != null && least.isRanked()) {
            for (var others = fromBack ? line.descendingIterator() : line.iterator(); others.hasNext(); ) {
                Waiter other = others.next();
                least = order.compare(other, least) < 0 ? other : least;
            }
        }
        return least;
    }

    /** Lets the first in line look again. */
    void wake(Counter counter) {
        Waiter first = pick(counter, Waiter.ORDER, false);
        if (first != null) {
            clock.schedule(0, first::step);
        }
    }

    /** Returns whether nobody may wait any more. Asked after joining, so that {@link #dismiss} misses no one. */
    boolean closed() {
        return closed;
    }

    /** Rejects all who are queued. The result completes when those who wait for the master have their answer. */
    CompletableFuture<Void> dismiss() {
        closed = true;
        lines.values().forEach(line -> List.copyOf(line).forEach(Waiter::giveUp));
        if (topUps.get() == 0) {
            drained.complete(null);
        }
        return drained;
    }
}
