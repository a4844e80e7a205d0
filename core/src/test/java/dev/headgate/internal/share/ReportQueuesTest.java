package dev.headgate.internal.share;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.internal.window.Counter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What waits for a report: {@link Backlog}, {@link Strangers} and {@link Errands}. */
class ReportQueuesTest extends NodeFixture {
    private final Strangers strangers = new Strangers();

    @BeforeEach
    void start() {
        join();
    }

    @Test
    void theBacklogKeepsItsOrderAndCountsUnreportedKeysUntilARoundBegins() {
        var backlog = new Backlog();
        counter("old").set(Counter.REPORTED);
        backlog.add(counter("new"));
        backlog.add(counter("old"));
        backlog.putBack(backlog.remove());

        assertThat(backlog.newcomers()).isEqualTo(1);
        assertThat(backlog.beginRound()).isEqualTo(2);
        assertThat(backlog.newcomers()).isZero();
        assertThat(backlog.remove().key()).isEqualTo("old");
    }

    @Test
    void aFewStrangersGoAtOnceAndMoreWaitToFillABatch() {
        pass(10 * SECOND);
        for (int call = 0; call < 3; call++) {
            strangers.add(counter("early" + call));
            assertThat(strangers.nanosUntilDue(now())).isZero();
            strangers.moveTo(new Batch(node.shard(0), node), now());
        }

        IntStream.range(1, Batch.CAPACITY).forEach(key -> strangers.add(counter("late" + key)));
        assertThat(strangers.nanosUntilDue(now())).isEqualTo(SECOND);
        assertThat(strangers.add(counter("last"))).isTrue();
        assertThat(strangers.nanosUntilDue(now())).isZero();
    }

    @Test
    void strangersPastTenBatchesAreLeftToThePeriodicReport() {
        IntStream.range(0, 12 * Batch.CAPACITY).forEach(key -> strangers.add(counter("user" + key)));

        int batches = 0;
        for (; strangers.nanosUntilDue(now()) != Long.MAX_VALUE; batches++) {
            strangers.moveTo(new Batch(node.shard(0), node), now());
        }

        assertThat(batches).isEqualTo(10);
    }

    @Test
    void aFloodOfQuestionsNeitherShutsOutNorHoldsUpABan() {
        var errands = new Errands();
        var question = new Batch.Question(counter(KEY), new CompletableFuture<>());
        var ban = new Batch.Announcement(new Notice(Notice.Type.BAN, 0, 0, name(KEY), 1), new CompletableFuture<>());

        assertThat(IntStream.range(0, 10_001)
                        .filter(i -> errands.offer(question))
                        .count())
                .isEqualTo(10_000);
        assertThat(errands.offer(ban)).isTrue();
        assertThat(List.of(errands.poll(), errands.poll())).containsExactly(ban, question);
    }
}
