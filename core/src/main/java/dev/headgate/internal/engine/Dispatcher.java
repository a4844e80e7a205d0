package dev.headgate.internal.engine;

import dev.headgate.decision.LimitEvent;
import dev.headgate.internal.engine.Events.EventKind;
import dev.headgate.internal.share.Marks;
import dev.headgate.time.Clock;
import java.lang.System.Logger.Level;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The one thread that calls the listeners. Each kind has a queue of its own, and rejections come last. */
final class Dispatcher {
    private static final System.Logger LOG = System.getLogger(Dispatcher.class.getName());
    private static final int MOST_REJECTIONS = 10_000;
    private static final int MOST_OTHERS = 50_000;
    private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long CLOSE_MILLIS = 3_000;
    private static final long COMPLAINT_NANOS = TimeUnit.MINUTES.toNanos(1);

    final EventQueue<LimitEvent> rejections;
    final EventQueue<LimitEvent> bans;
    final Crossings ownCrossings;
    final Crossings sharedCrossings;
    final LongAdder failures = new LongAdder();

    private final Map<EventKind, LongAdder> dropped = new EnumMap<>(EventKind.class);
    private final List<Consumer<? super LimitEvent>> listeners;
    private final Thread thread = new Thread(null, this::run, "headgate-events", 0, false);
    private volatile boolean idle;
    private volatile boolean closing;
    private volatile boolean stopped;
    private long complainAt = System.nanoTime();
    private long complainedOf;

    Dispatcher(List<Consumer<? super LimitEvent>> listeners, Clock clock, Marks own, Marks shared) {
        this.listeners = listeners;
        rejections = queue(EventKind.REJECTION, MOST_REJECTIONS);
        bans = queue(EventKind.BAN, MOST_OTHERS);
        ownCrossings = new Crossings(own, clock, queue(EventKind.THRESHOLD, MOST_OTHERS));
        sharedCrossings = new Crossings(shared, clock, queue(EventKind.THRESHOLD, MOST_OTHERS));
        thread.setDaemon(true);
    }

    private <T> EventQueue<T> queue(EventKind kind, int most) {
        return new EventQueue<>(most, dropped.computeIfAbsent(kind, none -> new LongAdder()), this::wake);
    }

    long dropped(EventKind kind) {
        return Objects.requireNonNull(dropped.get(kind)).sum();
    }

    void start() {
        thread.start();
    }

    private void wake() {
        if (idle) {
            idle = false;
            LockSupport.unpark(thread);
        }
    }

    private void run() {
        while (!stopped) {
            boolean last = closing;
            if (!step()) {
                if (last && !ownCrossings.busy() && !sharedCrossings.busy()) {
                    break;
                }
                // What was queued before the flag was up has woken nobody.
                idle = true;
                if (!step() && closing == last) {
                    LockSupport.parkNanos(IDLE_NANOS);
                }
                idle = false;
            }
            complainOfDrops();
        }
        ownCrossings.abandon();
        sharedCrossings.abandon();
        bans.abandon();
        rejections.abandon();
        complainAt = System.nanoTime();
        complainOfDrops();
    }

    private boolean step() {
        boolean own = ownCrossings.step(this::tell, this::wake);
        boolean shared = sharedCrossings.step(this::tell, this::wake);
        boolean ban = tellNext(bans);
        return own || shared || ban || tellNext(rejections);
    }

    private boolean tellNext(EventQueue<LimitEvent> queue) {
        LimitEvent event = queue.poll();
        if (event != null) {
            tell(event);
        }
        return event != null;
    }

    private void tell(LimitEvent event) {
        for (Consumer<? super LimitEvent> listener : listeners) {
            try {
                listener.accept(event);
            } catch (Throwable e) {
                // Failures come in floods, but a threshold is not told again.
                boolean news = failures.sum() == 0 || event instanceof LimitEvent.ThresholdReached;
                failures.increment();
                LOG.log(news ? Level.WARNING : Level.DEBUG, "A listener failed at " + event, e);
            }
            // An interrupt that a listener leaves set would end every later wait at once.
            var _ = Thread.interrupted();
        }
    }

    private void complainOfDrops() {
        if (System.nanoTime() - complainAt >= 0) {
            long total = dropped.values().stream().mapToLong(LongAdder::sum).sum();
            if (total > complainedOf) {
                LOG.log(Level.WARNING, "The listeners have missed events. So far, by their kind: " + dropped);
                complainedOf = total;
                complainAt = System.nanoTime() + COMPLAINT_NANOS;
            }
        }
    }

    /** Lets the listeners hear what is queued, for a few seconds at most. */
    void close() {
        closing = true;
        LockSupport.unpark(thread);
        if (thread.equals(Thread.currentThread())) {
            return;
        }
        try {
            thread.join(CLOSE_MILLIS);
            stopped = true;
            thread.interrupt();
            thread.join(CLOSE_MILLIS / 10);
        } catch (InterruptedException e) {
            stopped = true;
            Thread.currentThread().interrupt();
        }
    }
}
