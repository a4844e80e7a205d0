package dev.headgate.internal.engine;

import dev.headgate.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A bounded queue of calls to the application's code, of which only a few run at a time. Tasks must not throw. */
final class Lane {
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private final Clock clock;
    private final int mostWorkers;
    private final long mostWaiting;
    private int workers;

    Lane(Clock clock, int mostWorkers, long mostWaiting) {
        this.clock = clock;
        this.mostWorkers = mostWorkers;
        this.mostWaiting = mostWaiting;
    }

    /** Returns false if there is no room. A fake clock runs the task at once, so hold no lock. */
    boolean offer(Runnable task, boolean urgent) {
        synchronized (this) {
            if (waiting.size() >= mostWaiting) {
                return false;
            }
            if (urgent) {
                waiting.addFirst(task);
            } else {
                waiting.addLast(task);
            }
            if (workers == mostWorkers) {
                return true;
            }
            workers++;
        }
        clock.callBack(this::work);
        return true;
    }

    private void work() {
        for (Runnable task = next(); task != null; task = next()) {
            task.run();
        }
    }

    private synchronized @Nullable Runnable next() {
        Runnable task = waiting.poll();
        workers -= task == null ? 1 : 0;
        return task;
    }
}
