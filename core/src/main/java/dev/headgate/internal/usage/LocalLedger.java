package dev.headgate.internal.usage;

import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.usage.Changes.KeyChange;
import dev.headgate.internal.window.Alignment;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Depot;
import dev.headgate.internal.window.Keys;
import dev.headgate.internal.window.Ledger;
import dev.headgate.time.Clock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The usage of one long window that this node counts alone. A key's usage is what its shelf has, with its changes on
 * top; its counter is only a copy, and so can be evicted.
 */
final class LocalLedger implements Ledger, Depot, UsagePages.Origin {
    /** The current and the previous period, and room for those that a moved clock or anchor leaves behind. */
    private static final int KEPT_PERIODS = 4;

    private final String id;
    private final String rule;
    private final Shelf shelf;
    private final Clock clock;
    private final Supplier<Alignment> wall;
    private final Alarms alarms;
    private final Changes changes = new Changes();

    /** Held while a change is on its way to the shelf. It is taken before a counter's lock. */
    private final ReentrantLock moving = new ReentrantLock();

    private long losses;

    LocalLedger(String id, String rule, Shelf shelf, Clock clock, Supplier<Alignment> wall, Alarms alarms) {
        this.id = id;
        this.rule = "Rule " + Words.quote(rule);
        this.shelf = shelf;
        this.clock = clock;
        this.wall = wall;
        this.alarms = alarms;
    }

    @Override
    public void changed(Counter counter, int amount, long stamp) {
        if (counter.window().hasPeriods()) {
            changes.add(counter, amount, stamp);
        } else if (!counter.is(Counter.DIRTY | Counter.RETIRED)) {
            counter.set(Counter.DIRTY);
            changes.touch(counter);
        }
    }

    @Override
    public boolean takes(Counter counter, long othersKeys) {
        return shelf.hasRoom();
    }

    @Override
    public void evicted(Counter counter) {
        if (changes.keys().contains(counter.key())) {
            save(counter.key(), true);
        }
    }

    @Override
    public void restore(Counter fresh, boolean tracked) {
        Saved saved = save(fresh.key(), false);
        if (saved != null) {
            saved.restore(fresh, wall.get(), clock.nanos());
        }
    }

    @Override
    public void forget(Object key) {
        changes.reset(key, new Changes.Wipe(nowMillis(), 0));
    }

    /**
     * Moves a key's change to the shelf, and returns its usage; null if that cannot be read.
     *
     * @param lastChance whether a change that does not fit is dropped, which bounds the changes by the counters
     */
    private @Nullable Saved save(Object key, boolean lastChance) {
        KeyChange change = null;
        Saved saved = null;
        moving.lock();
        try {
            change = changes.take(key);
            String text = Keys.text(key);
            byte[] stored = shelf.get(text);
            saved = change == null ? Saved.of(stored) : apply(change, Saved.of(stored));
            boolean news = change != null && (stored != null || !saved.lapsed(nowMillis()));
            if (news && !shelf.put(text, saved.bytes())) {
                keep(key, change, lastChance, shelf.advice());
            }
        } catch (IOException e) {
            alarms.raise(
                    id + " read", rule + " could not read a key's usage, and began it afresh: " + e, clock.nanos());
            keep(key, change, lastChance, e.toString());
        } finally {
            moving.unlock();
        }
        return saved;
    }

    private void keep(Object key, @Nullable KeyChange change, boolean lastChance, String cause) {
        if (change != null && lastChance) {
            alarms.raise(
                    id + " loss", rule + " has lost usage of keys " + ++losses + " times: " + cause, clock.nanos());
        } else if (change != null) {
            changes.putBack(key, change);
        }
    }

    private Saved apply(KeyChange change, Saved stored) {
        Counter counter = change.counter();
        if (counter == null) {
            List<Portion> used = change.after(stored.portions()).stream()
                    .filter(portion -> portion.used() > 0)
                    .toList();
            return new Saved(stored.limit(), used.subList(Math.max(0, used.size() - KEPT_PERIODS), used.size()));
        }
        counter.lock();
        try {
            counter.unset(Counter.DIRTY);
            return Saved.of(counter, wall.get(), clock.nanos());
        } finally {
            counter.unlock();
        }
    }

    /** Stores all changes, and says so if that fails. One thread at a time. */
    void flush(boolean tidy) {
        try {
            var full = new AtomicBoolean();
            saveAll(key -> full.set(true));
            shelf.sync();
            if (tidy) {
                long at = nowMillis();
                shelf.tidy(value -> Saved.of(value).lapsed(at));
            }
            if (full.get()) {
                alarms.raise(id, rule + " cannot keep the usage of new keys: " + shelf.advice(), clock.nanos());
            } else {
                alarms.clear(id);
            }
        } catch (IOException e) {
            alarms.raise(id, rule + " cannot write its usage, which a restart would lose: " + e, clock.nanos());
        }
    }

    /** Hands over the keys for which the shelf has no room. */
    private void saveAll(Consumer<Object> unsaved) {
        boolean room = shelf.hasRoom();
        for (Object key : changes.keys()) {
            if (room || !changes.isRefused(key)) {
                save(key, false);
            }
            if (changes.isRefused(key)) {
                unsaved.accept(key);
            }
        }
    }

    @Override
    public UsagePages read(boolean previous, long atMillis) {
        Set<Object> unsaved = new HashSet<>();
        saveAll(unsaved::add);
        Stream<String> stored;
        try {
            stored = shelf.keys();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Iterator<Object> keys = Stream.concat(
                        unsaved.stream(), stored.map(Keys::parse).filter(key -> !unsaved.contains(key)))
                .iterator();
        return new UsagePages() {
            @Override
            public CompletableFuture<@Nullable List<KeyPortion>> next() {
                return CompletableFuture.completedFuture(keys.hasNext() ? page(keys, previous, atMillis) : null);
            }

            @Override
            public void close() {
                stored.close();
            }
        };
    }

    private List<UsagePages.KeyPortion> page(Iterator<Object> keys, boolean previous, long atMillis) {
        List<UsagePages.KeyPortion> page = new ArrayList<>();
        for (int i = 0; i < UsagePages.PAGE_KEYS && keys.hasNext(); i++) {
            Object key = keys.next();
            Saved saved = save(key, false);
            if (saved == null) {
                throw new UncheckedIOException(new IOException(rule + " could not read a key's usage"));
            }
            for (Portion portion : saved.portions()) {
                if (portion.is(previous, atMillis)) {
                    page.add(new UsagePages.KeyPortion(Keys.text(key), portion));
                }
            }
        }
        return page;
    }

    private long nowMillis() {
        return Saved.millis(wall.get(), clock.nanos());
    }
}
