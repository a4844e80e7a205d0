package dev.headgate.time;

import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The system's time, with one timer thread and short-lived threads for callbacks. */
final class SystemClock implements Clock {
    private static final System.Logger LOG = System.getLogger(SystemClock.class.getName());
    private static final long CLOSE_MILLIS = 2_000;

    private final long origin = System.nanoTime();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final ScheduledThreadPoolExecutor timers =
            new ScheduledThreadPoolExecutor(1, daemons("headgate-timer"), new ThreadPoolExecutor.DiscardPolicy());
    private final ThreadPoolExecutor callbacks = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            10,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            daemons("headgate-worker"),
            (task, closed) -> task.run());
    private final Ticker ticker = new Ticker(this::nanos, callbacks);

    @Override
    public long nanos() {
        return System.nanoTime() - origin;
    }

    @Override
    public long recentNanos() {
        return ticker.read();
    }

    @Override
    public long latestNanos(long recentNanos) {
        return ticker.latest(recentNanos);
    }

    @Override
    public long lagNanos() {
        return ticker.lag();
    }

    @Override
    public long epochMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public void schedule(long delayNanos, Runnable task) {
        var _ = timers.schedule(() -> runLogged(task), delayNanos, TimeUnit.NANOSECONDS);
    }

    private static void runLogged(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "A background task of the rate limiter failed", e);
        }
    }

    @Override
    public void callBack(Runnable task) {
        callbacks.execute(task);
    }

    /** Waits for the threads themselves, since containers look for survivors right after an undeploy. */
    @Override
    public void close() {
        ticker.stop();
        timers.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        timers.shutdown();
        callbacks.shutdown();
        try {
            for (Thread thread : threads) {
                if (!thread.equals(Thread.currentThread())) {
                    thread.join(CLOSE_MILLIS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private ThreadFactory daemons(String name) {
        return task -> {
            threads.removeIf(old -> old.getState() == Thread.State.TERMINATED);
            Thread thread = new Thread(null, task, name, 0, false);
            thread.setDaemon(true);
            threads.add(thread);
            return thread;
        };
    }
}
