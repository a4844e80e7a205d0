package dev.headgate.containers;

import static dev.headgate.containers.rig.Call.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.containers.app.Setup;
import dev.headgate.containers.app.Work;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.Rig;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.Poll;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the filter does later: permits, counted outcomes and queues. It is mapped to REQUEST only. */
@ArquillianTest
class FilterEndingsIT {
    @Deployment(testable = false)
    static WebArchive war() {
        return new War("endings")
                .rules("filter.yaml")
                .listener(Setup.class)
                .limitFilter("/*")
                .servlet(Work.class, "/work/*")
                .build();
    }

    @ParameterizedTest
    @ValueSource(strings = {"block", "throw", "async", "async-twice"})
    void aPermitIsHeldUntilTheResponseEnds(String action) {
        Call probe = get("/endings/work/permits?key=" + action);
        Call.Open first = hold(probe, action, "first " + action);
        assertThat(probe.status()).isEqualTo(429);

        Rig.open("first " + action);
        first.answer();

        assertExactlyOnePermit(probe, action);
    }

    @Test
    void aPermitComesBackAfterATimeout() {
        Call probe = get("/endings/work/permits?key=timeout");

        assertThat(probe.with("X-Do", "time-out").status()).isEqualTo(500);

        assertExactlyOnePermit(probe, "timeout");
    }

    @ParameterizedTest
    @ValueSource(strings = {"flood", "async"})
    void aPermitComesBackAfterTheClientHangsUp(String action) throws IOException {
        Call probe = get("/endings/work/permits?key=gone-" + action);

        hold(probe, action, "gone " + action).hangUp();
        Rig.open("gone " + action);

        assertExactlyOnePermit(probe, "gone-" + action);
    }

    @Test
    void ofTwentyParallelBadLoginsFiveAreTried() {
        List<Call.Open> attempts = get("/endings/work/login?key=mallory")
                .with("X-Do", "deny")
                .with("X-Gate", "password check")
                .openAll(20);
        Poll.until("all are being decided", () -> Rig.count("mallory") >= 20);
        Rig.open("password check");
        Poll.until("all are answered", () -> {
            Rig.CLOCK.advance(Duration.ZERO); // wakes those who wait
            return attempts.stream().allMatch(Call.Open::isAnswered);
        });

        assertThat(attempts.stream().map(attempt -> attempt.answer().status()))
                .containsOnly(401, 429)
                .filteredOn(status -> status == 401)
                .hasSize(5);
    }

    @Test
    void goodLoginsAreGivenBack() {
        assertThat(get("/endings/work/login?key=alice").statuses(20)).containsOnly(200);
    }

    @Test
    void queuedRequestsHoldNoThreadAndKeepTheirBodies() {
        Call call = Call.of("POST", "/endings/work/queued?key=queue").form("parcel");
        assertThat(call.status()).isEqualTo(200);
        List<Call.Open> waiting = call.openAll(10);
        Poll.until("all wait without a thread", () -> Rig.count("queue") >= 11 && Rig.threadsInAdapters() == 0);

        Rig.CLOCK.advance(Duration.ofSeconds(15));

        assertThat(waiting.stream().map(Call.Open::answer)).allSatisfy(answer -> {
            assertThat(answer.status()).isEqualTo(200);
            assertThat(answer.header("RateLimit")).startsWith("\"queued\";r=0");
            assertThat(answer.body()).contains("parcel");
        });
    }

    @Test
    void aWaiterGetsAReleasedPermitOrIsRejectedInTime() {
        Call call = get("/endings/work/turns?key=turn");
        Call.Open holder = hold(call, "async", "holder");
        Call.Open late = awaitQueued(call, "turn");
        Rig.CLOCK.advance(Duration.ofSeconds(6));
        assertThat(late.answer().status()).isEqualTo(429);

        Call.Open lucky = awaitQueued(call, "turn");
        Rig.open("holder");

        assertThat(holder.answer().status()).isEqualTo(200);
        assertThat(statusOnceWoken(lucky)).isEqualTo(200);
        // A permit may come back after its response was read, so this request may have to wait too.
        assertThat(statusOnceWoken(call.open())).isEqualTo(200);
    }

    private static int statusOnceWoken(Call.Open waiter) {
        Poll.until("the waiter is woken", () -> {
            Rig.CLOCK.advance(Duration.ofMillis(1));
            return waiter.isAnswered();
        });
        return waiter.answer().status();
    }

    @Test
    void aRequestThatWaitedForItsAddressStillMeetsTheOtherRules() {
        Call call = get("/endings/work/queued-address");
        assertThat(call.status()).isEqualTo(200);
        Call.Open second = call.open();
        Poll.until("the second is answered", () -> {
            Rig.CLOCK.advance(Duration.ofMillis(100));
            return second.isAnswered();
        });

        assertThat(second.answer().body()).contains("after-queue");
    }

    private static Call.Open awaitQueued(Call call, String key) {
        int before = Rig.count(key);
        Call.Open open = call.open();
        Poll.until("it waits", () -> Rig.count(key) > before && Rig.threadsInAdapters() == 0);
        return open;
    }

    private static Call.Open hold(Call call, String action, String gate) {
        Call.Open open = call.with("X-Do", action).with("X-Gate", gate).open();
        Poll.until("the servlet runs", () -> Rig.count(gate) == 1);
        return open;
    }

    private static void assertExactlyOnePermit(Call probe, String name) {
        String gate = "next " + name;
        Permits.assertExactlyOne(probe.with("X-Do", "block").with("X-Gate", gate), probe, gate);
    }
}
