package dev.headgate.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Eight threads may block, and six of them for one key. */
@Timeout(60)
class BlockedThreadsTest {
    private final FakeClock clock = new FakeClock();
    private final Engine engine =
            Caller.engine(Settings.builder().maxBlockedThreads(8).build(), clock);
    private final Requests chain = new OneNode()
            .chain(engine, List.of(OneNode.perUser("r", 1).queue("1h").build()));
    private final List<Thread> threads = new ArrayList<>();

    @AfterEach
    void stop() {
        threads.forEach(Thread::interrupt);
    }

    @Test
    void oneKeyHoldsThreeQuartersAndItsSurplusIsUnavailable() {
        var calls = queue("a", 8);

        assertThat(calls.subList(0, 6)).noneMatch(CompletableFuture::isDone);
        assertThat(calls.subList(6, 8)).allSatisfy(BlockedThreadsTest::assertShed);
    }

    @Test
    void pastTheBoundTheKeyWithMostThreadsLosesItsLatest() {
        var most = queue("a", 5);
        var fewer = queue("b", 3);

        var newcomer = queue("c", 1);

        assertShed(most.get(4));
        assertThat(Stream.of(most.subList(0, 4), fewer, newcomer).flatMap(List::stream))
                .noneMatch(CompletableFuture::isDone);
    }

    @Test
    void aKeyTakesNoThreadFromOneThatWouldThenHaveFewer() {
        var first = queue("a", 4);
        var third = queue("c", 1);

        var second = queue("b", 4);

        assertShed(second.get(3));
        assertThat(Stream.of(first, second.subList(0, 3), third).flatMap(List::stream))
                .noneMatch(CompletableFuture::isDone);
    }

    @Test
    void aThreadThatIsServedOrInterruptedFreesItsPlace() throws InterruptedException {
        var calls = queue("a", 6);
        clock.advance(Duration.ofSeconds(61));
        threads.get(0).join();
        threads.get(5).interrupt();
        threads.get(5).join();
        assertThat(calls.get(0).join().allowed()).isTrue();

        var later =
                Stream.generate(() -> block(chain::decidePooled, "a")).limit(3).toList();

        assertThat(later.subList(0, 2)).noneMatch(CompletableFuture::isDone);
        assertShed(later.get(2));
    }

    @Test
    void theApplicationsOwnThreadsAreNeitherBoundedNorCounted() {
        chain.decide(Map.of("user", "own"));
        var own = Stream.generate(() -> block(chain::decide, "own")).limit(10).toList();

        assertThat(queue("a", 6)).noneMatch(CompletableFuture::isDone);
        assertThat(own).noneMatch(CompletableFuture::isDone);
    }

    /** Spends the user's limit, and sends more requests, each on a container's thread. */
    private List<CompletableFuture<Decision>> queue(String user, int requests) {
        assertThat(chain.decide(Map.of("user", user)).allowed()).isTrue();
        return Stream.generate(() -> block(chain::decidePooled, user))
                .limit(requests)
                .toList();
    }

    /** Returns once the request sleeps or has its answer, so that requests arrive in order. */
    private CompletableFuture<Decision> block(Function<Map<String, String>, Decision> decide, String user) {
        CompletableFuture<Decision> result = new CompletableFuture<>();
        Thread thread = new Thread(() -> result.complete(decide.apply(Map.of("user", user))));
        threads.add(thread);
        thread.start();
        while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
            LockSupport.parkNanos(100_000);
        }
        return result;
    }

    private static void assertShed(CompletableFuture<Decision> call) {
        assertThat(call).succeedsWithin(Duration.ofSeconds(30)).satisfies(decision -> {
            assertThat(decision.outcome()).isEqualTo(Outcome.UNAVAILABLE);
            assertThat(decision.retryAfter()).isPositive();
        });
    }
}
