package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.OneNode.call;
import static dev.headgate.internal.engine.OneNode.perUser;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueueTest {
    private final OneNode node = new OneNode();
    private final Caller permits =
            node.limiter(perUser("permits", 1).algorithm(Algorithm.CONCURRENCY).queue("30s"));

    @Test
    void waitersAreServedInOrderAsRoomComes() {
        Caller limiter = node.limiter(perUser("r", 1).per("10s").queue("1m"));
        List<String> served = new ArrayList<>();
        for (String name : List.of("a", "b", "c", "d")) {
            var _ = queued(limiter, "k", 1)
                    .thenAccept(decision -> served.add(name + node.clock.epochMillis() / 1000 + " " + decision));
        }
        node.advanceSeconds(60);
        assertThat(served).containsExactly("a0 ALLOWED", "b10 ALLOWED", "c20 ALLOWED", "d30 ALLOWED");
    }

    @Test
    void aCheapRequestDoesNotPassADearOneThatWaits() {
        Caller limiter = node.limiter(perUser("r", 10).queue("2m"));
        limiter.acquire("k", 6);
        var dear = queued(limiter, "k", 8);
        var cheap = queued(limiter, "k", 1);
        assertThat(limiter.acquire("k", 1, Duration.ZERO).allowed()).isFalse();
        node.advanceSeconds(59);
        assertThat(cheap).isNotDone();
        node.advanceSeconds(1);
        assertThat(List.of(dear, cheap)).allMatch(QueueTest::admitted);
    }

    @Test
    void aReleasedPermitGoesToTheFirstInLine() {
        Decision holder = call(permits, "k");
        var first = queued(permits, "k", 1);
        var second = queued(permits, "k", 1);
        holder.close();
        node.advanceSeconds(0);
        assertThat(admitted(first)).isTrue();
        assertThat(second).isNotDone();
    }

    @Test
    void aWaitEndsAtItsTimeoutAndLeavesNoTrace() {
        Decision holder = call(permits, "k");
        var waiters = List.of(queued(permits, "k", 1), queued(permits, "k", 1));
        node.advanceSeconds(29);
        assertThat(waiters).noneMatch(CompletableFuture::isDone);
        node.advanceSeconds(1);
        assertThat(waiters).allMatch(QueueTest::refused);
        holder.close();
        assertThat(admitted(queued(permits, "k", 1))).isTrue();
    }

    @Test
    void aWaitThatCannotSucceedIsRefusedAtOnce() {
        Caller limiter = node.limiter(perUser("r", 1).queue("10s"));
        call(limiter, "k");
        assertThat(refused(queued(limiter, "k", 1))).isTrue();
        assertThat(queued(permits, "k", 2).getNow(null).outcome()).isEqualTo(Outcome.TOO_COSTLY);
    }

    @Test
    void aCancelledWaiterGivesUpItsPlace() {
        Decision holder = call(permits, "k");
        var impatient = queued(permits, "k", 1);
        var next = queued(permits, "k", 1);
        impatient.cancel(false);
        holder.close();
        node.advanceSeconds(0);
        assertThat(admitted(next)).isTrue();
        assertThat(node.tally("permits").count(Tally.Event.EMPTY_SHARE)).isZero();
    }

    @Test
    void linesAreBoundedForEachKeyAndInAll() {
        int keys = Lines.MOST_IN_ALL / Lines.MOST_PER_KEY;
        List<Long> waiting = IntStream.rangeClosed(0, keys)
                .mapToObj(key -> IntStream.range(0, Lines.MOST_PER_KEY + 5)
                        .filter(i -> !queued(permits, "k" + key, 1).isDone())
                        .count())
                .toList();
        assertThat(waiting.subList(0, keys)).containsOnly((long) Lines.MOST_PER_KEY);
        assertThat(waiting.get(keys)).isZero();
        node.advanceSeconds(30);
        assertThat(queued(permits, "k0", 1)).isNotDone();
    }

    @Test
    void aWaiterHoldsNothingOfItsOtherRules() {
        var tenant = perUser("tenant", 2).by("tenant");
        var chain = node.chain(tenant, perUser("user", 1).per("10s").queue("1m"));
        chain.decide(Map.of("tenant", "t", "user", "a"));
        var waiter = chain.decideAsync(Map.of("tenant", "t", "user", "a"));
        assertThat(chain.decide(Map.of("tenant", "t", "user", "b")).allowed()).isTrue();
        node.advanceSeconds(10);
        assertThat(waiter.getNow(null).rejectedBy().name()).isEqualTo("tenant");
    }

    @Test
    void aResetLetsTheFirstInLineIn() {
        Caller limiter = node.limiter(perUser("r", 1).queue("5m"));
        call(limiter, "k");
        var first = queued(limiter, "k", 1);
        var second = queued(limiter, "k", 1);
        limiter.reset("k");
        node.advanceSeconds(0);
        assertThat(admitted(first)).isTrue();
        assertThat(second).isNotDone();
    }

    @Test
    void closingRejectsThoseWhoWaitOrWould() {
        call(permits, "k");
        var waiter = queued(permits, "k", 1);
        node.engine.close();
        assertThat(refused(waiter)).isTrue();
        assertThat(refused(queued(permits, "k", 1))).isTrue();
    }

    @Test
    void anInterruptEndsABlockingWaitAndStaysSet() {
        call(permits, "k");
        Thread.currentThread().interrupt();
        Decision decision = call(permits, "k");
        assertThat(Thread.interrupted()).isTrue();
        assertThat(decision.allowed()).isFalse();
    }

    @Test
    void aBlockingWaitOnTheSystemsClockEndsWithAPermit() {
        try (var engine = Caller.engine(Settings.builder().build(), Clock.system())) {
            Caller limiter =
                    Caller.of(engine, perUser("r", 1).per("20ms").queue("1m").build());
            assertThat(OneNode.admitted(4, limiter, "k")).isEqualTo(4);
        }
    }

    private static CompletableFuture<Decision> queued(Caller limiter, String key, long cost) {
        return limiter.acquireAsync(key, cost);
    }

    private static boolean admitted(CompletableFuture<Decision> wait) {
        return wait.isDone() && wait.join().allowed();
    }

    private static boolean refused(CompletableFuture<Decision> wait) {
        return wait.isDone() && wait.join().outcome() == Outcome.LIMITED;
    }
}
