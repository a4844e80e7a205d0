package dev.headgate.internal.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RangeMapTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, 40, 300})
    void itFindsTheRangesThatHoldAnAddressNarrowestFirst(int count) {
        Random random = new Random(count);
        List<IPAddress> ranges = Stream.generate(() -> address(random))
                .map(address -> address.toPrefixBlock(random.nextInt(address.getBitCount() + 1)))
                .distinct()
                .limit(count)
                .toList();
        RangeMap<String> map =
                RangeMap.of(ranges.stream().map(IPAddress::toCanonicalString).toList());
        Stream<IPAddress> edges = ranges.stream().flatMap(range -> Stream.of(range.getLower(), range.getUpper()));

        Stream.concat(edges, Stream.generate(() -> address(random)).limit(500)).forEach(address -> {
            var first = map.find(Address.parse(address.withoutPrefixLength().toCanonicalString()));
            assertThat(Stream.iterate(first, Objects::nonNull, RangeMap.Hit::wider)
                            .map(RangeMap.Hit::value)
                            .toList())
                    .isEqualTo(ranges.stream()
                            .filter(range -> range.contains(address))
                            .sorted(Comparator.comparing(IPAddress::getCount))
                            .map(IPAddress::toCanonicalString)
                            .toList());
        });
    }

    private static IPAddress address(Random random) {
        Object[] parts = random.ints(4, 0, 4)
                .mapToObj(i -> List.of(0, 1, 128, 255).get(i))
                .toArray();
        return new IPAddressString((random.nextBoolean() ? "%d.%d.%d.%d" : "%xff:%x::%x:%x").formatted(parts))
                .getAddress();
    }
}
