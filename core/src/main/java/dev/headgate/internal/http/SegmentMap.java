package dev.headgate.internal.http;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A map from a path's segments, which looks one up where it stands, without cutting it out. */
final class SegmentMap<V> {
    private record Slot<V>(
            String segment, V value, @Nullable Slot<V> next) {}

    private List<@Nullable Slot<V>> slots = new ArrayList<>(Collections.nCopies(1, null));
    private int size;

    boolean isEmpty() {
        return size == 0;
    }

    @Nullable
    V get(String path, int start, int end) {
        int hash = 0;
        for (int i = start; i < end; i++) {
            hash = 31 * hash + path.charAt(i);
        }
        for (Slot<V> slot = slots.get(indexOf(hash)); slot != null; slot = slot.next) {
            if (slot.segment.length() == end - start && path.startsWith(slot.segment, start)) {
                return slot.value;
            }
        }
        return null;
    }

    V computeIfAbsent(String segment, Supplier<V> maker) {
        V known = get(segment, 0, segment.length());
        if (known != null) {
            return known;
        }
        if (2 * ++size > slots.size()) {
            List<@Nullable Slot<V>> old = slots;
            slots = new ArrayList<>(Collections.nCopies(2 * old.size(), null));
            for (Slot<V> first : old) {
                for (Slot<V> slot = first; slot != null; slot = slot.next) {
                    put(slot.segment, slot.value);
                }
            }
        }
        return put(segment, maker.get());
    }

    private V put(String segment, V value) {
        int index = indexOf(segment.hashCode());
        slots.set(index, new Slot<>(segment, value, slots.get(index)));
        return value;
    }

    private int indexOf(int hash) {
        return (hash ^ (hash >>> 16)) & (slots.size() - 1);
    }
}
