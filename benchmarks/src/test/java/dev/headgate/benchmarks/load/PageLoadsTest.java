package dev.headgate.benchmarks.load;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.benchmarks.load.Workload.Arrival;
import dev.headgate.testbed.Visit;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PageLoadsTest {
    private final List<Arrival> arrivals = PageLoads.between(0, 130).arrivals();

    @Test
    void anyRefusalOfTheUserWouldBeFalse() {
        var visit = new Visit(0, arrivals.stream().map(Arrival::second).toList());

        assertThat(IntStream.range(0, arrivals.size())).allMatch(request -> visit.within(request, Workload.LIMIT));
    }

    @Test
    void pagesOutgrowAColdShareInSeveralRegions() {
        var perSecond = arrivals.stream()
                .collect(groupingBy(Arrival::node, groupingBy(arrival -> (int) arrival.second(), counting())));

        assertThat(perSecond.values())
                .filteredOn(region -> region.values().stream().anyMatch(requests -> requests > 100))
                .hasSizeGreaterThan(2);
    }
}
