package dev.headgate.spring;

import dev.headgate.time.Clock;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The system's time, plus what a test has skipped. On a clock that stood still, a queued request would never end. */
final class SkippingClock implements Clock {
    private final Clock system = Clock.system();
    private final AtomicLong skippedNanos = new AtomicLong();
    private final Set<Alarm> pending = ConcurrentHashMap.newKeySet();
    private volatile boolean used;

    /** Whether a limiter runs on it. Each one sets a timer as it starts. */
    boolean isUsed() {
        return used;
    }

    void skip(Duration duration) {
        skippedNanos.accumulateAndGet(duration.toNanos(), Math::addExact);
        pending.stream()
                .sorted((one, other) -> Long.compare(one.dueNanos, other.dueNanos))
                .forEach(Alarm::arm);
    }

    @Override
    public long nanos() {
        return system.nanos() + skippedNanos.get();
    }

    @Override
    public long epochMillis() {
        return system.epochMillis() + skippedNanos.get() / 1_000_000;
    }

    @Override
    public void schedule(long delayNanos, Runnable task) {
        used = true;
        var alarm = new Alarm(nanos() + delayNanos, task);
        pending.add(alarm);
        alarm.arm();
    }

    @Override
    public void callBack(Runnable task) {
        system.callBack(task);
    }

    @Override
    public void close() {
        system.close();
    }

    /** Armed again at each skip, and run by whichever arming is first. */
    private final class Alarm {
        private final long dueNanos;
        private final Runnable task;

        Alarm(long dueNanos, Runnable task) {
            this.dueNanos = dueNanos;
            this.task = task;
        }

        void arm() {
            system.schedule(dueNanos - nanos(), () -> {
                if (pending.remove(this)) {
                    task.run();
                }
            });
        }
    }
}
