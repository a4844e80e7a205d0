package dev.headgate.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VisitTest {
    private final Scratch scratch = new Scratch();

    @AfterEach
    void deleteFiles() {
        scratch.close();
    }

    @Test
    void eachLineIsAVisitWithASeededStart() {
        Path file = scratch.write("visits.txt", "0 250\t1500\r\n\n  \n0\n");

        List<Visit> visits = Visit.read(file, 30);

        assertThat(Visit.read(file, 0))
                .containsExactly(new Visit(0, List.of(0.0, 0.25, 1.5)), new Visit(1, List.of(0.0)));
        assertThat(visits).isEqualTo(Visit.read(file, 30));
        List<Double> first = visits.get(0).seconds();
        assertThat(first.get(0))
                .isStrictlyBetween(0.0, 30.0)
                .isNotEqualTo(visits.get(1).seconds().get(0));
        assertThat(first.get(2) - first.get(0)).isCloseTo(1.5, within(1e-9));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0 soon", "0 -5", "0 NaN", "0,5", "0 20 10", "1700000000000", "0 \u00ff"})
    void anythingElseIsAnErrorThatNamesFileAndLine(String line) {
        Path file = scratch.write("visits.txt", "0 1\n\n" + line);

        assertThatThrownBy(() -> Visit.read(file, 0))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith(file + ":3: ");
    }

    @Test
    void anEmptyTraceIsAnError() {
        assertThatThrownBy(() -> Visit.read(scratch.write("visits.txt", "\n"), 0))
                .hasMessageEndingWith("holds no visit");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 5, 7, 20, 100})
    void aVisitStaysOnItsNodeOrGoesRoundItsRegion(int nodes) {
        List<Visit> visits = IntStream.range(0, 1_000)
                .mapToObj(client -> new Visit(client, List.of()))
                .toList();

        assertThat(visits.stream().map(visit -> visit.node(0, nodes, true)).distinct())
                .hasSize(nodes);
        for (Visit visit : visits) {
            int first = visit.node(0, nodes, false);
            List<Integer> region = IntStream.range(0, nodes)
                    .filter(node -> node % 5 == first % 5)
                    .boxed()
                    .toList();
            assertThat(visit.node(9, nodes, true)).isEqualTo(first);
            assertThat(IntStream.range(0, region.size()).map(request -> visit.node(request, nodes, false)))
                    .containsExactlyInAnyOrderElementsOf(region);
        }
    }

    @Test
    void aRequestIsWithinUpToNinetyPercentOfTheLastMinute() {
        var visit = new Visit(0, List.of(0.1, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 60.1, 60.5, 63.0));

        assertThat(IntStream.range(0, 12).filter(request -> !visit.within(request, 10)))
                .containsExactly(10);
    }
}
