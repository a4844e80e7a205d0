package dev.headgate.internal.engine;

import dev.headgate.internal.syntax.Address;
import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.syntax.RangeMap;
import dev.headgate.internal.window.Keys;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a rule says of named keys. A part may be {@code *}, and an address may be a range. Of several that match, the
 * one that names most parts wins, then the one with the narrower range, and then the first.
 */
final class KeyOverrides<T> {
    static final String ANY = "*";

    private record KeyPattern<T>(List<Predicate<@Nullable String>> parts, long rank, T value) {}

    private record Anchor(int index, String part) {}

    private final Map<Object, T> exact = new HashMap<>();

    // Each pattern is filed under one of its parts, so that those which do not match cost nothing.
    private final Map<Anchor, List<KeyPattern<T>>> byPart = new HashMap<>();
    private final Map<Integer, RangeMap<KeyPattern<T>>> byRange = new HashMap<>();

    KeyOverrides(Rule rule, KeyFormat format, Map<String, T> written) {
        Map<Integer, List<Map.Entry<String, KeyPattern<T>>>> ranges = new HashMap<>();
        int order = 0;
        for (Map.Entry<String, T> entry : written.entrySet()) {
            String[] typed = format.valuesOf(entry.getKey());
            String[] parts = format.written(entry.getKey());
            List<Predicate<@Nullable String>> tests = new ArrayList<>();
            Anchor literal = null;
            Anchor range = null;
            long rank = 0;
            for (int i = 0; i < parts.length; i++) {
                String part = Keys.parse(parts[i]) instanceof String value ? value : parts[i];
                if (typed[i].equals(ANY)) {
                    tests.add(sent -> true);
                } else if (AddressRanges.isWiderThanKey(part, rule.by().get(i))) {
                    RangeMap<String> within = RangeMap.of(List.of(part));
                    tests.add(sent -> sent != null && within.contains(Address.ofKey(sent)));
                    range = new Anchor(i, part);
                    rank += 1_000 + Integer.parseInt(part.substring(part.indexOf('/') + 1));
                } else {
                    tests.add(part::equals);
                    literal = new Anchor(i, part);
                    rank += 1_200;
                }
            }
            var pattern = new KeyPattern<>(tests, (rank << Integer.SIZE) - order++, entry.getValue());
            if (range != null) {
                ranges.computeIfAbsent(range.index, index -> new ArrayList<>()).add(Map.entry(range.part, pattern));
            } else if (List.of(typed).contains(ANY)) {
                byPart.computeIfAbsent(literal == null ? new Anchor(-1, ANY) : literal, anchor -> new ArrayList<>())
                        .add(pattern);
            } else {
                exact.put(format.typed(entry.getKey(), (address, dimension) -> address), entry.getValue());
            }
        }
        ranges.forEach((index, entries) -> byRange.put(index, new RangeMap<>(entries)));
    }

    @Nullable
    T find(Object key) {
        T own = exact.get(key);
        return own != null || (byPart.isEmpty() && byRange.isEmpty()) ? own : match(Keys.parts(key));
    }

    private @Nullable T match(List<@Nullable String> parts) {
        KeyPattern<T> best = null;
        for (int i = -1; i < parts.size(); i++) {
            String part = i < 0 ? ANY : parts.get(i);
            if (part == null) {
                continue;
            }
            for (KeyPattern<T> pattern : byPart.getOrDefault(new Anchor(i, part), List.of())) {
                best = better(best, pattern, parts);
            }
            RangeMap<KeyPattern<T>> ranges = byRange.get(i);
            for (var hit = ranges == null ? null : ranges.find(Address.ofKey(part)); hit != null; hit = hit.wider()) {
                best = better(best, hit.value(), parts);
            }
        }
        return best == null ? null : best.value;
    }

    private @Nullable KeyPattern<T> better(
            @Nullable KeyPattern<T> best, KeyPattern<T> other, List<@Nullable String> parts) {
        boolean wins = (best == null || other.rank > best.rank) && other.parts.size() == parts.size();
        for (int i = 0; wins && i < parts.size(); i++) {
            wins = other.parts.get(i).test(parts.get(i));
        }
        return wins ? other : best;
    }
}
