package dev.headgate.benchmarks.decisions;

import dev.headgate.time.Clock;

/** The system's clock without its cache, as a node has it below 500,000 decisions a second. */
final class RealClock implements Clock {
    private final Clock system = Clock.system();

    @Override
    public long nanos() {
        return system.nanos();
    }

    @Override
    public long epochMillis() {
        return system.epochMillis();
    }

    @Override
    public void schedule(long delayNanos, Runnable task) {
        system.schedule(delayNanos, task);
    }

    @Override
    public void callBack(Runnable task) {
        system.callBack(task);
    }

    @Override
    public void close() {
        system.close();
    }
}
