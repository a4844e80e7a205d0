package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A database that reads a row, and then hangs until the test lets it answer. */
class SlowLookupTest {
    private final Database contracts = new Database().with("ann", 50);
    private final CompletableFuture<Void> answer = new CompletableFuture<>();
    private final Semaphore hanging = new Semaphore(0);
    private final AtomicBoolean hangOnce = new AtomicBoolean();
    private final Headgate headgate = Headgate.builder()
            .configText("rules: [{name: plan, limit: 5, per: 1h, by: [user], limitFrom: contract}]")
            .limitFrom("contract", key -> {
                Integer limit = contracts.apply(key);
                if (key.startsWith("made-up") || hangOnce.getAndSet(false)) {
                    hanging.release();
                    answer.join();
                }
                return limit;
            })
            .build();
    private final Limit plan = headgate.limit("plan");

    @AfterEach
    void close() {
        answer.complete(null);
        headgate.close();
    }

    @Test
    void firstRequestsShareOneReadAndHoldNoThread() {
        hangOnce.set(true);
        var first = IntStream.range(0, 60).mapToObj(i -> request("ann")).toList();
        assertThat(first).noneMatch(CompletableFuture::isDone);

        answer.complete(null);

        assertThat(first.stream().filter(request -> request.join().allowed())).hasSize(50);
        assertThat(contracts.reads).containsExactly("ann");
    }

    @Test
    void aKnownKeyDoesNotWaitForItsRefreshAndASlowAnswerDoesNotUndoALaterOne() {
        plan.tryAcquire("ann");
        hangOnce.set(true);
        contracts.with("ann", 60);
        var slow = plan.invalidate("ann").toCompletableFuture();
        hanging.acquireUninterruptibly();
        assertThat(request("ann")).isCompletedWithValueMatching(decision -> decision.limit(0) == 50);

        contracts.with("ann", 70);
        plan.invalidate("ann").toCompletableFuture().join();
        slow.join();
        answer.complete(null);
        headgate.close(); // waits for the slow call

        assertThat(plan.quota("ann").limit()).isEqualTo(70);
    }

    @Test
    void aFloodOfMadeUpKeysWaitsWithinBoundsAndHarmsNoCustomer() {
        plan.tryAcquire("ann");

        List<CompletableFuture<Decision>> flood = IntStream.range(0, 12_000)
                .mapToObj(i -> request("made-up-" + i))
                .toList();
        contracts.with("ann", 60);
        plan.invalidate("ann").toCompletableFuture().join();

        assertThat(request("ann")).isCompletedWithValueMatching(decision -> decision.remaining(0) == 58);
        assertThat(flood.get(11_999)).as("past the bound").isDone();
        assertThat(flood).allMatch(request -> request.join().outcome() == Outcome.UNAVAILABLE);
        assertThat(contracts.reads).hasSize(2 + 4);
    }

    private CompletableFuture<Decision> request(String key) {
        return plan.acquireAsync(key, Duration.ZERO).toCompletableFuture();
    }
}
