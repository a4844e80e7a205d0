package dev.headgate.internal.window;

import dev.headgate.time.Clock;

/** Limits the requests in flight to what each key's controller finds that the service can take. */
final class Adaptive extends Concurrency {
    Adaptive(Rate rate, Clock clock) {
        super(rate, clock);
    }

    @Override
    public boolean adapts() {
        return true;
    }

    @Override
    Counter newCounter(Object key, int serial) {
        return new AdaptiveCounter(this, key, serial);
    }
}
