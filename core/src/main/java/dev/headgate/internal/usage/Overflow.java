package dev.headgate.internal.usage;

import dev.headgate.internal.window.Alignment;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Depot;
import dev.headgate.internal.window.Keys;
import dev.headgate.time.Clock;
import java.util.function.Consumer;

/** Packs away the counters of a short window that other rules have pushed out: as many as those rules have. */
final class Overflow implements Depot {
    /** Nothing here outlasts the process, so wall time does not matter. */
    private static final Alignment MONOTONIC = new Alignment(0, 0);

    private final MemoryShelf shelf;
    private final Clock clock;
    private final Runnable inUse;

    Overflow(MemoryShelf shelf, Clock clock, Consumer<Overflow> inUse) {
        this.shelf = shelf;
        this.clock = clock;
        this.inUse = () -> inUse.accept(this);
    }

    @Override
    public boolean takes(Counter counter, long othersKeys) {
        boolean taken = shelf.size() < othersKeys
                && shelf.hasRoom()
                && shelf.put(
                        Keys.text(counter.key()),
                        Saved.of(counter, MONOTONIC, clock.nanos()).bytes());
        if (taken) {
            inUse.run();
        }
        return taken;
    }

    @Override
    public void restore(Counter fresh, boolean tracked) {
        if (!isEmpty()) {
            String key = Keys.text(fresh.key());
            Saved.of(tracked ? shelf.remove(key) : shelf.get(key)).restore(fresh, MONOTONIC, clock.nanos());
        }
    }

    @Override
    public void forget(Object key) {
        shelf.remove(Keys.text(key));
    }

    @Override
    public boolean isEmpty() {
        return shelf.size() == 0;
    }

    void tidy() {
        shelf.tidy(value -> Saved.of(value).lapsed(Saved.millis(MONOTONIC, clock.nanos())));
    }
}
