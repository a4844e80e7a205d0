package dev.headgate;

import java.lang.System.Logger.Level;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One thread for reading files and compiling rules, which would hold up top-ups on the clock's thread. It runs in real
 * time also under a fake clock, whose users move it by days.
 */
final class Background implements Executor {
    private static final long CLOSE_MILLIS = 2_000;

    private final ScheduledThreadPoolExecutor executor =
            new ScheduledThreadPoolExecutor(1, this::newThread, new ThreadPoolExecutor.DiscardPolicy());
    private volatile @Nullable Thread thread;

    @Override
    public void execute(Runnable task) {
        executor.execute(logged(task));
    }

    void every(long millis, Runnable task) {
        var unused = executor.scheduleWithFixedDelay(logged(task), millis, millis, TimeUnit.MILLISECONDS);
    }

    /** Returns whether it was open. Waits for the thread itself, since containers look for survivors after an undeploy. */
    boolean close() {
        boolean first = !executor.isShutdown();
        executor.shutdown();
        try {
            Thread running = thread;
            if (running != null) {
                running.join(CLOSE_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return first;
    }

    private Thread newThread(Runnable task) {
        var created = new Thread(null, task, "headgate-operations", 0, false);
        created.setDaemon(true);
        thread = created;
        return created;
    }

    private static Runnable logged(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                System.getLogger(Background.class.getName()).log(Level.ERROR, "Upkeep of the rules failed", e);
            }
        };
    }
}
