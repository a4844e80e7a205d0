package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.decision.Decision;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A customer's limit changes while the node holds something that was decided under the old one. */
class UpgradeTest {
    private static final int MAX_KEYS = 1_000;

    /** So many that most find no room for their counters. */
    private static final List<String> CUSTOMERS =
            IntStream.range(0, 3 * MAX_KEYS).mapToObj(i -> "customer" + i).toList();

    private final FakeClock clock = new FakeClock();
    private final Database contracts = new Database();
    private Headgate headgate;

    @AfterEach
    void close() {
        headgate.close();
    }

    @Test
    void aSpentKeyThatWasEvictedIsFreedByAHigherLimitAndNotByALowerOne() {
        Limit plan = plan("limitFrom: contract");
        sell(plan, 10);
        CUSTOMERS.forEach(key -> plan.tryAcquire(key, 10));
        assertThat(admitted(plan)).isZero();

        sell(plan, 9);
        assertThat(admitted(plan)).isZero();

        sell(plan, 11);
        assertThat(admitted(plan)).isEqualTo(CUSTOMERS.size());
    }

    @Test
    void aBetterPlanFreesItTooUntilThatIsSpent() {
        Limit plan = plan("overrides: {plans: {pro: 6}}");
        CUSTOMERS.forEach(key -> plan.tryAcquire(key, 5));
        assertThat(admitted(plan)).isZero();

        Limit pro = plan.forPlan("pro");
        assertThat(CUSTOMERS)
                .allMatch(key -> pro.tryAcquire(key, pro.quota(key).remaining()).allowed()
                        && pro.quota(key).remaining() == 0);
        assertThat(admitted(pro)).isZero();
        assertThat(admitted(plan)).isZero();

        CUSTOMERS.forEach(plan::reset);
        assertThat(admitted(plan)).isEqualTo(CUSTOMERS.size());
    }

    @Test
    void aBanOutlastsAnUpgradeButNotItsOwnTime() {
        Limit plan = plan("limitFrom: contract, ban: 1m");
        CUSTOMERS.forEach(key -> {
            plan.tryAcquire(key, 5);
            plan.tryAcquire(key);
        });

        sell(plan, 20);
        assertThat(admitted(plan)).isZero();

        clock.advance(Duration.ofSeconds(61));
        assertThat(admitted(plan)).isEqualTo(CUSTOMERS.size());
    }

    @Test
    void queuedRequestsGoByTheNewLimitAndHoldNobodyUp() {
        Limit plan = plan("limitFrom: contract");
        plan.tryAcquire("ann", 5);
        var queued = List.of(queue(plan), queue(plan));
        assertThat(queued).noneMatch(CompletableFuture::isDone);

        contracts.with("ann", 8);
        plan.invalidate("ann");
        clock.advance(Duration.ZERO);

        assertThat(queued)
                .allMatch(request -> request.isDone() && request.join().allowed());
        assertThat(plan.tryAcquire("ann").remaining(0)).isZero();
    }

    @Test
    void aQueuedRequestDoesNotOutliveItsContract() {
        Limit plan = plan("limitFrom: contract");
        plan.tryAcquire("ann", 5);
        var queued = queue(plan);

        contracts.with("ann", 0);
        plan.invalidate("ann");
        clock.advance(Duration.ZERO);

        assertThat(queued).isCompletedWithValueMatching(decision -> !decision.allowed());
    }

    private static CompletableFuture<Decision> queue(Limit plan) {
        return plan.acquireAsync("ann", Duration.ofMinutes(11)).toCompletableFuture();
    }

    private void sell(Limit plan, int limit) {
        CUSTOMERS.forEach(key -> contracts.with(key, limit));
        plan.invalidateAll();
    }

    private static long admitted(Limit plan) {
        return CUSTOMERS.stream().filter(key -> plan.tryAcquire(key).allowed()).count();
    }

    private Limit plan(String fields) {
        headgate = Headgate.builder()
                .configText("rules: [{name: plan, limit: 5, per: 10m, by: [user], " + fields + "}]")
                .maxKeys(MAX_KEYS)
                .dimension("plan", "header:X-Plan")
                .limitFrom("contract", contracts)
                .clock(clock)
                .build();
        return headgate.limit("plan");
    }
}
