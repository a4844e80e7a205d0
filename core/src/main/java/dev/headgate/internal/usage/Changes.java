package dev.headgate.internal.usage;

import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Period;
import dev.headgate.internal.window.Window;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What has happened to keys since their usage was last stored. Any thread may call it. */
public final class Changes {
    /** A reset, with the position of its notice in a fleet. */
    public record Wipe(long atMillis, long position) {}

    /** One key's: first its reset, if any, and then its amounts. It stands still once it is taken. */
    public static final class KeyChange {
        private List<Portion> portions = List.of();

        /** What has been added to the last of those, so that a request allocates nothing. */
        private long open;

        private @Nullable Wipe wipe;
        private @Nullable Counter counter;
        private boolean taken;

        /** Whether it is just as it was when it could not be stored. */
        private volatile boolean refused;

        public List<Portion> portions() {
            return portions;
        }

        public @Nullable Wipe wipe() {
            return wipe;
        }

        /** In a window without periods, the counter that has the key's usage. */
        @Nullable
        Counter counter() {
            return counter;
        }

        private void add(Period period, Counter source, int amount) {
            Portion last = portions.isEmpty() ? null : portions.getLast();
            if (last == null || last.startMillis() != period.startMillis() || last.endMillis() != period.endMillis()) {
                close();
                portions = sum(portions, List.of(Portion.of(period, source)));
            }
            open += amount;
            if (refused) {
                refused = false;
            }
        }

        private void close() {
            if (open != 0) {
                Portion last = portions.getLast();
                portions = sum(portions, List.of(last.plus(open - last.used())));
                open = 0;
            }
        }

        /** Returns what earlier portions come to after this change. */
        List<Portion> after(List<Portion> earlier) {
            return sum(wipe == null ? earlier : endedBy(wipe, earlier), portions);
        }
    }

    private static final int REMEMBERED_RESETS = 1_024;

    private final ConcurrentHashMap<Object, KeyChange> byKey = new ConcurrentHashMap<>();

    /** When keys were last reset, oldest first. A reset cannot empty an evicted counter that a call still holds. */
    private final Map<Object, Long> resetMillis = new LinkedHashMap<>();

    /** Adds to the period that a call was admitted in. */
    public void add(Counter counter, int amount, long stamp) {
        Period period = periodOf(counter, stamp);
        if (counter.is(Counter.RETIRED)
                && wasReset(counter.key(), counter.window().epochMillis(stamp), period)) {
            return;
        }
        while (true) {
            KeyChange change = of(counter.key());
            synchronized (change) {
                if (!change.taken) {
                    change.add(period, counter, amount);
                    return;
                }
            }
        }
    }

    private synchronized boolean wasReset(Object key, long sinceMillis, Period period) {
        Long at = resetMillis.get(key);
        return at != null && sinceMillis < at && period.contains(at);
    }

    /** Raises the amount of a locked counter's current period to all that it holds, for a store that has lost that. */
    public void restate(Counter counter, long now) {
        Period period = periodOf(counter, now);
        int used = counter.usedAfter(counter.window().doubtNanos(now), now); // none of the last period's
        if (used > 0) {
            edit(counter.key(), change -> {
                change.add(period, counter, 0);
                change.close();
                change.open = Math.max(0, used - change.portions.getLast().used());
            });
        }
    }

    private static Period periodOf(Counter counter, long stamp) {
        Window window = counter.window();
        return Objects.requireNonNull(window.periodAt(window.epochMillis(stamp), counter.anchor()));
    }

    /** Notes that a counter is to be stored as a whole. */
    void touch(Counter counter) {
        edit(counter.key(), change -> change.counter = counter);
    }

    /** Forgets a key's usage, but for periods that have ended. */
    public void reset(Object key, Wipe wipe) {
        synchronized (this) {
            resetMillis.remove(key);
            resetMillis.put(key, wipe.atMillis());
            if (resetMillis.size() > REMEMBERED_RESETS) {
                resetMillis.remove(resetMillis.keySet().iterator().next());
            }
        }
        edit(key, change -> {
            change.close();
            change.portions = endedBy(wipe, change.portions);
            change.wipe = wipe;
            change.counter = null;
        });
    }

    public @Nullable KeyChange take(Object key) {
        KeyChange change = byKey.remove(key);
        if (change != null) {
            synchronized (change) {
                change.taken = true;
                change.close();
            }
        }
        return change;
    }

    /** Puts amounts that the store has lost before those that have come since. */
    public void putBack(Object key, List<Portion> earlier) {
        edit(key, change -> {
            change.close();
            change.portions = change.after(earlier);
        });
    }

    /** Puts a change that could not be stored before those that have come since. */
    void putBack(Object key, KeyChange earlier) {
        edit(key, change -> {
            change.close();
            change.refused = change.portions.isEmpty() && change.wipe == null && change.counter == null;
            change.portions = change.after(earlier.portions);
            if (change.wipe == null) {
                change.wipe = earlier.wipe;
                change.counter = change.counter == null ? earlier.counter : change.counter;
            }
        });
    }

    boolean isRefused(Object key) {
        KeyChange change = byKey.get(key);
        return change != null && change.refused;
    }

    /** Returns the keys, as they are while the set is read. */
    public Set<Object> keys() {
        return byKey.keySet();
    }

    private void edit(Object key, Consumer<KeyChange> edit) {
        while (true) {
            KeyChange change = of(key);
            synchronized (change) {
                if (!change.taken) {
                    change.refused = false;
                    edit.accept(change);
                    return;
                }
            }
        }
    }

    private KeyChange of(Object key) {
        KeyChange known = byKey.get(key);
        return known != null ? known : byKey.computeIfAbsent(key, same -> new KeyChange());
    }

    private static List<Portion> endedBy(Wipe wipe, List<Portion> portions) {
        return portions.stream()
                .filter(portion -> portion.endMillis() <= wipe.atMillis())
                .toList();
    }

    /** Adds up by period. Those of {@code later} come last. */
    private static List<Portion> sum(List<Portion> earlier, List<Portion> later) {
        if (earlier.isEmpty()) {
            return later;
        }
        List<Portion> all = new ArrayList<>(earlier);
        for (Portion portion : later) {
            long before = 0;
            for (int i = 0; i < all.size(); i++) {
                if (all.get(i).hasPeriodOf(portion)) {
                    before = all.remove(i).used();
                    break;
                }
            }
            all.add(portion.plus(before));
        }
        return all;
    }
}
