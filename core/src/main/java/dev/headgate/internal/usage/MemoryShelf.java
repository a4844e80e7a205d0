package dev.headgate.internal.usage;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A shelf in the heap, at about 200 bytes a key. */
final class MemoryShelf implements Shelf {
    private static final int CALLS_PER_TIDYING = 10;

    private final ConcurrentHashMap<String, byte[]> values = new ConcurrentHashMap<>();
    private final long mostKeys;
    private final AtomicLong commonRoom;
    private int calls;

    /** A shelf whose keys also take from the room that it has in common with others. */
    MemoryShelf(long mostKeys, AtomicLong commonRoom) {
        this.mostKeys = mostKeys;
        this.commonRoom = commonRoom;
    }

    @Override
    public byte @Nullable [] get(String key) {
        return values.get(key);
    }

    @Override
    public boolean put(String key, byte[] value) {
        if (!hasRoom()) {
            return values.replace(key, value) != null;
        }
        if (values.put(key, value) == null) {
            commonRoom.decrementAndGet();
        }
        return true;
    }

    byte @Nullable [] remove(String key) {
        byte[] value = values.remove(key);
        if (value != null) {
            commonRoom.incrementAndGet();
        }
        return value;
    }

    long size() {
        return values.mappingCount();
    }

    @Override
    public boolean hasRoom() {
        return size() < mostKeys && commonRoom.get() > 0;
    }

    @Override
    public String advice() {
        return "memory has no room for more than its " + size() + " keys; set history to a directory, or raise maxKeys";
    }

    @Override
    public Stream<String> keys() {
        return values.keySet().stream();
    }

    @Override
    public void tidy(Predicate<byte[]> lapsed) {
        if (++calls % CALLS_PER_TIDYING == 0) {
            values.forEach((key, value) -> {
                if (lapsed.test(value) && values.remove(key, value)) {
                    commonRoom.incrementAndGet();
                }
            });
        }
    }
}
