package dev.headgate.internal.syntax;

import inet.ipaddr.IPAddress;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the CIDR ranges that hold an address, in about the same time however many there are. Immutable. */
public final class RangeMap<T> {
    /** The value of a range that holds the address, and that of the next wider one. */
    public record Hit<T>(T value, @Nullable Hit<T> wider) {}

    private record Span<T>(BigInteger first, BigInteger end, T value) {}

    private final Stretches<T> ipv4;
    private final Stretches<T> ipv6;

    /** @param ranges checked already, by {@link AddressRanges} */
    public RangeMap(Collection<Map.Entry<String, T>> ranges) {
        List<Span<T>> four = new ArrayList<>();
        List<Span<T>> six = new ArrayList<>();
        for (Map.Entry<String, T> entry : ranges) {
            IPAddress range = AddressRanges.unmapped(Objects.requireNonNull(AddressRanges.read(entry.getKey())));
            int shift = range.isIPv4() ? Long.SIZE : 0;
            BigInteger end = range.getUpperValue().add(BigInteger.ONE).shiftLeft(shift);
            (range.isIPv4() ? four : six).add(new Span<>(range.getValue().shiftLeft(shift), end, entry.getValue()));
        }
        ipv4 = new Stretches<>(four);
        ipv6 = new Stretches<>(six);
    }

    public static RangeMap<String> of(List<String> ranges) {
        return new RangeMap<>(
                ranges.stream().map(range -> Map.entry(range, range)).toList());
    }

    /** Returns the narrowest range that holds the address, if any does. */
    public @Nullable Hit<T> find(Address address) {
        return address.isKnown() ? (address.ipv6() ? ipv6 : ipv4).find(address.high(), address.low()) : null;
    }

    public boolean contains(Address address) {
        return find(address) != null;
    }

    public boolean isEmpty() {
        return ipv4.hits.isEmpty() && ipv6.hits.isEmpty();
    }

    /** The addresses of one family, cut where any range starts or ends. */
    private static final class Stretches<T> {
        private final List<@Nullable Hit<T>> hits;
        private final long[] highs;
        private final long[] lows;

        /** For each equal part of the span from the first cut to the last, how many cuts lie before it. */
        private final int[] before;

        private final int shift;

        Stretches(List<Span<T>> spans) {
            TreeMap<BigInteger, @Nullable Hit<T>> cuts = new TreeMap<>();
            // CIDR ranges nest or lie apart, so with the wider ones first, each lies within one stretch.
            spans.sort(Comparator.comparing(span -> span.first.subtract(span.end)));
            for (Span<T> span : spans) {
                var floor = cuts.floorEntry(span.first);
                Hit<T> wider = floor == null ? null : floor.getValue();
                if (!cuts.containsKey(span.end) && span.end.bitLength() <= 2 * Long.SIZE) {
                    cuts.put(span.end, wider);
                }
                cuts.put(span.first, new Hit<>(span.value, wider));
            }
            hits = new ArrayList<>(cuts.values());
            highs = cuts.keySet().stream()
                    .mapToLong(cut -> cut.shiftRight(Long.SIZE).longValue())
                    .toArray();
            lows = cuts.keySet().stream().mapToLong(BigInteger::longValue).toArray();
            int count = highs.length;
            long width = count == 0 ? 0 : highs[count - 1] - highs[0];
            shift = Math.max(0, Long.numberOfLeadingZeros(count | 1) - Long.numberOfLeadingZeros(width));
            before = new int[(int) (width >>> shift) + 2];
            Arrays.stream(highs).forEach(high -> before[(int) ((high - highs[0]) >>> shift) + 1]++);
            for (int part = 1; part < before.length; part++) {
                before[part] += before[part - 1];
            }
        }

        @Nullable
        Hit<T> find(long high, long low) {
            if (highs.length == 0 || Long.compareUnsigned(high, highs[0]) < 0) {
                return null;
            }
            long offset = (high - highs[0]) >>> shift;
            int part = offset < 0 || offset > before.length - 2 ? before.length - 2 : (int) offset;
            int from = before[part];
            for (int to = before[part + 1]; from < to; ) {
                int middle = (from + to) >>> 1;
                int order = highs[middle] != high
                        ? Long.compareUnsigned(highs[middle], high)
                        : Long.compareUnsigned(lows[middle], low);
                if (order <= 0) {
                    from = middle + 1;
                } else {
                    to = middle;
                }
            }
            return from == 0 ? null : hits.get(from - 1);
        }
    }
}
