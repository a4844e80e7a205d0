package dev.headgate.internal.window;

import dev.headgate.time.Clock;

/** Holds the limit in any span of the window's length. */
final class SlidingWindow extends Window {
    SlidingWindow(Rate rate, Clock clock) {
        super(rate, rate.per().toNanos(), clock);
    }

    @Override
    public boolean slides() {
        return true;
    }

    @Override
    public boolean toleratesRecentTime() {
        return true;
    }
}
