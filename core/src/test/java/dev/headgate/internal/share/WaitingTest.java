package dev.headgate.internal.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WaitingTest {
    private final Ticket first = new Ticket(5, false, () -> {});
    private final Ticket second = new Ticket(2, false, () -> {});
    private final Waiting waiting = Waiting.NOBODY.plus(first).plus(second);

    @Test
    void aRequestKeepsOnePlaceAndCountsOnce() {
        assertThat(waiting.plus(first).look()).containsExactly(first, second);
        assertThat(waiting.cost()).isEqualTo(7);
        assertThat(Waiting.NOBODY.isEmpty()).isTrue();

        assertThat(List.of(waiting.remove(first), waiting.remove(first))).containsExactly(true, false);
        assertThat(waiting.cost()).isEqualTo(2);
        assertThat(List.of(first.waits(), second.waits())).containsExactly(false, true);
    }

    @Test
    void aWaitIsPressingAfterAThirdOfItsTime() {
        first.allow(100, 400);

        assertThat(waiting.pressing(200)).isFalse();
        assertThat(waiting.pressing(201)).isTrue();
    }

    @Test
    void aTimerIsNeededOnlyIfNoneIsDueSooner() {
        assertThat(IntStream.of(50, 60, 40, 10, 10).filter(time -> waiting.dueBy(time, 10)))
                .containsExactly(50, 40, 10);

        waiting.look();
        assertThat(waiting.dueBy(10, 10)).isTrue();
    }
}
