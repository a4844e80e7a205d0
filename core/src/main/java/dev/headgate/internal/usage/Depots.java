package dev.headgate.internal.usage;

import dev.headgate.annotations.Scope;
import dev.headgate.config.Settings;
import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.window.Alignment;
import dev.headgate.internal.window.Depot;
import dev.headgate.internal.window.Digests;
import dev.headgate.internal.window.Window;
import dev.headgate.time.Clock;
import dev.headgate.time.FakeClock;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The depots of the rules that this node counts alone: in the history directory for long windows, else in memory. */
public final class Depots {
    /** How often to {@link #flush}. */
    public static final long PERIOD_MILLIS = 1_000;

    private static final int KEYS_ON_DISK_PER_MAX_KEY = 16;
    private static final int FULL_SHELVES_IN_MEMORY = 3;
    private static final int FULL_OVERFLOWS = 2;
    private static final int NAME_BYTES = 9;

    private final Settings settings;
    private final @Nullable Path directory;
    private final Clock clock;
    private final Alarms alarms = new Alarms();
    private final AtomicLong shelfRoom;
    private final AtomicLong overflowRoom;
    private final Map<String, LocalLedger> ledgers = new ConcurrentHashMap<>();
    private final Set<Overflow> overflows = ConcurrentHashMap.newKeySet();
    private final Object flushing = new Object();

    // Guarded by this.
    private final Map<String, DiskShelf> files = new HashMap<>();
    private @Nullable DirectoryLock lock;
    private volatile boolean closed;

    /** Touches no file until a rule needs one. A test on a fake clock gets no directory that it has not set itself. */
    public Depots(Settings settings, @Nullable Path directory, Clock clock) {
        this.settings = settings;
        this.directory = clock instanceof FakeClock ? settings.history() : directory;
        this.clock = clock;
        this.shelfRoom = new AtomicLong(FULL_SHELVES_IN_MEMORY * settings.maxKeys());
        this.overflowRoom = new AtomicLong(FULL_OVERFLOWS * settings.maxKeys());
    }

    /** Refuses a calendar rule whose usage a restart would lose. */
    public void check(ResolvedRule rule) {
        if (rule.calendar() == null || (settings.redis() != null && rule.scope() != Scope.NODE)) {
            return;
        }
        if (directory != null) {
            try {
                file(directory, rule);
            } catch (IOException e) {
                throw rule.problem(Field.CALENDAR, "its usage cannot be kept" + unusable(e));
            }
        } else if (!(clock instanceof FakeClock)) {
            throw rule.problem(
                    Field.CALENDAR,
                    "a restart would return every spent quota; set history to a directory"
                            + (rule.scope() == Scope.NODE
                                    ? ", since scope: node keeps it out of Redis"
                                    : ", or set redis"));
        }
    }

    /** Returns the depot for a rule's table, and has it hear of the window's usage if that is long. */
    public synchronized Depot open(ResolvedRule rule, Window window, Supplier<Alignment> wall) {
        if (!window.isQuota()) {
            return window.hasRate()
                    ? new Overflow(new MemoryShelf(settings.maxKeys(), overflowRoom), clock, overflows::add)
                    : Depot.NONE;
        }
        LocalLedger ledger = ledgers.computeIfAbsent(
                rule.sharedId(), id -> new LocalLedger(id, rule.name(), shelf(rule), clock, wall, alarms));
        window.ledger(ledger);
        return ledger;
    }

    /** A rule that ran before usage was kept must still start, also beside a file that is mounted read-only. */
    private Shelf shelf(ResolvedRule rule) {
        try {
            if (directory != null) {
                return file(directory, rule);
            }
        } catch (IOException e) {
            alarms.raise(
                    rule.sharedId() + " open",
                    "Rule " + Words.quote(rule.name()) + " begins afresh at each start, since its usage cannot be kept"
                            + unusable(e),
                    clock.nanos());
        }
        return new MemoryShelf(settings.maxKeys(), shelfRoom);
    }

    private String unusable(IOException cause) {
        return " in the history directory " + directory + ": "
                + (cause instanceof FileSystemException ? cause.toString() : cause.getMessage());
    }

    private synchronized DiskShelf file(Path root, ResolvedRule rule) throws IOException {
        if (closed) {
            throw new IOException("the limiter is closed");
        }
        if (lock == null) {
            lock = DirectoryLock.take(root);
        }
        DiskShelf shelf = files.get(rule.sharedId());
        if (shelf == null) {
            String readable = rule.name().replaceAll("[^A-Za-z0-9-]", "_");
            Path path = root.resolve("usage-" + readable.substring(0, Math.min(40, readable.length())) + '-'
                    + Digests.of(rule.sharedId(), NAME_BYTES) + ".dat");
            shelf = new DiskShelf(path, KEYS_ON_DISK_PER_MAX_KEY * settings.maxKeys());
            files.put(rule.sharedId(), shelf);
            if (shelf.damagedBytes() > 0) {
                alarms.raise(
                        path.toString(),
                        path + " had " + shelf.damagedBytes() + " damaged bytes; the usage of their keys may be short",
                        clock.nanos());
            }
        }
        return shelf;
    }

    /** Says what usage is lost or at risk. */
    public List<String> problems() {
        return alarms.all();
    }

    /** Whether {@link #flush} has anything to look at. */
    public boolean inUse() {
        return !ledgers.isEmpty() || !overflows.isEmpty();
    }

    /** Stores what has changed, and drops what has lapsed. It waits for the disk. */
    public void flush() {
        synchronized (flushing) {
            if (closed) {
                return;
            }
            ledgers.values().forEach(ledger -> ledger.flush(true));
            for (Overflow overflow : List.copyOf(overflows)) {
                overflow.tidy();
                // Out first, so that one which is filled meanwhile is listed again.
                if (overflow.isEmpty() && overflows.remove(overflow) && !overflow.isEmpty()) {
                    overflows.add(overflow);
                }
            }
        }
    }

    /** Stores all usage, and frees the directory. */
    public void close() {
        synchronized (flushing) {
            if (!closed) {
                closed = true;
                ledgers.values().forEach(ledger -> ledger.flush(false));
                closeFiles();
            }
        }
    }

    private synchronized void closeFiles() {
        try {
            try {
                for (DiskShelf shelf : files.values()) {
                    shelf.close();
                }
            } finally {
                if (lock != null) {
                    lock.release();
                }
            }
        } catch (IOException e) {
            alarms.raise("close", "The usage files could not be closed: " + e, clock.nanos());
        }
    }
}
