package dev.headgate.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headgate.live.ConflictException;
import dev.headgate.live.Diff.FieldChange;
import dev.headgate.live.Release;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Releases that start later or end, and what the log says when one is cut short. */
class ScheduleTest extends OneNode {
    private static final Instant EVENING = Instant.parse("2030-01-01T18:00:00Z");
    private static final Instant NIGHT = Instant.parse("2030-01-01T23:00:00Z");

    @Test
    void aSaleOverAChangeOfDaylightSavingStartsAndEndsOnTimeThroughRestarts() {
        publish("{name: api, limit: 20}", 100);
        Instant start = OffsetDateTime.parse("2030-03-30T22:00+01:00").toInstant();
        schedule(99, start, OffsetDateTime.parse("2030-03-31T06:00+02:00").toInstant());
        assertThat(limitAfterRestart(Duration.between(START, start).minusSeconds(1)))
                .isEqualTo(20);
        clock.advance(Duration.ofSeconds(1));
        await().atMost(PATIENCE).until(() -> limit() == 99);
        assertThat(limitAfterRestart(Duration.ofHours(7).minusSeconds(1))).isEqualTo(99);
        clock.advance(Duration.ofSeconds(1));
        await().atMost(PATIENCE).until(() -> limit() == 20);
        assertThat(limitAfterRestart(Duration.ofDays(1))).isEqualTo(20);
        assertThat(governance.stageOf(governance.latest())).isEqualTo(Release.Stage.ENDED);
        assertThatThrownBy(() -> governance.rollback(ALICE, null, null)).hasMessageContaining("nothing to undo");
    }

    @Test
    void schedulingASalesEndDoesNotCancelItsStartButASaleCanBePutOff() {
        schedule(99, EVENING, null);
        assertThatThrownBy(() -> governance.publish(ALICE, 1, "rules: []", 100, NIGHT))
                .isInstanceOf(ConflictException.class)
                .hasMessageContainingAll("cancel version 1", "endsAt");
        assertThatThrownBy(() -> schedule(50, NIGHT, null)).hasMessageContaining("cancel version 1");
        assertThat(governance.latest().startsAt()).isEqualTo(EVENING);
        schedule(99, NIGHT, null);
        assertThat(lastSummary()).contains("cancels version 1", "scheduled from " + NIGHT);
    }

    @Test
    void schedulingASalesStartDoesNotCancelItsEnd() {
        schedule(20, NIGHT, null);
        assertThatThrownBy(() -> schedule(99, EVENING, null)).hasMessageContaining("cancel version 1");
        schedule(21, NIGHT, null);
        assertThat(governance.latest().version()).isEqualTo(2);
    }

    @Test
    void anEndAloneDoesNotStartAWaitingSale() {
        schedule(99, EVENING, null);
        assertThatThrownBy(() -> schedule(99, null, NIGHT)).hasMessageContaining("give startsAt again");
        assertThat(limit()).isEqualTo(10);
        schedule(99, EVENING, NIGHT);
        assertThat(limitAfterRestart(Duration.between(START, EVENING))).isEqualTo(99);
        assertThat(limitAfterRestart(Duration.between(EVENING, NIGHT))).isEqualTo(10);
    }

    @Test
    void anEndThatWouldLeaveARunningSaleInForceIsRefusedAndTheAdviceWorks() {
        schedule(99, null, null);
        assertThatThrownBy(() -> schedule(99, null, NIGHT)).hasMessageContaining("would change nothing");
        assertThatThrownBy(() -> governance.publish(ALICE, 1, "rules: [{limit: 99, name: api}]", 100, null, NIGHT))
                .hasMessageContaining("would change nothing");
        governance.publish(ALICE, 1, "rules: []", 100, NIGHT);
        assertThat(limit()).isEqualTo(99);
        assertThat(limitAfterRestart(Duration.ofDays(1))).isEqualTo(10);
    }

    @Test
    void aRuleThatOnlyOtherNodesDeclareCanHaveAnEnd() {
        Release sale = governance.publish(ALICE, 0, "rules: [{name: elsewhere, limit: 9}]", 100, null, NIGHT);
        assertThat(sale.endsAt()).isEqualTo(NIGHT);
    }

    @Test
    void anEndMustComeAfterTheStart() {
        assertThatThrownBy(() -> schedule(99, NIGHT, EVENING)).hasMessageContaining("is not after the start");
        assertThatThrownBy(() -> schedule(99, null, START)).hasMessageContaining("has passed");
    }

    @Test
    void aSaleThatIsStartedEarlyAndThenEditedStillEndsInTheRulesFromBeforeIt() {
        schedule(99, EVENING, NIGHT);
        assertThat(governance.promote(ALICE, 1, 100).endsAt()).isEqualTo(NIGHT);
        assertThatThrownBy(() -> publish("{name: api, limit: 5}", 10)).hasMessageContaining("holds until");
        schedule(77, null, NIGHT);
        assertThat(limit()).isEqualTo(77);
        assertThat(limitAfterRestart(Duration.ofDays(1))).isEqualTo(10);
    }

    @Test
    void aCancelledScheduleIsLoggedAsThatAndNotAsAChange() {
        schedule(1, EVENING, null);
        assertThat(lastSummary()).isEqualTo("scheduled from 2030-01-01T18:00:00Z, api: limit 10 → 1");
        governance.rollback(ALICE, null, null);
        assertThat(lastSummary()).isEqualTo("cancels version 1, which was to start at 2030-01-01T18:00:00Z");
        assertThat(governance.changesOf(2).changes()).isEmpty();
    }

    @Test
    void goingBackNamesItsVersionAndWhatItCancelsBeforeAndAfter() {
        publish("{name: api, limit: 5}", 100);
        schedule(1, EVENING, null);
        String cancels = "cancels version 2, which was to start at 2030-01-01T18:00:00Z";
        assertThat(governance.diffTo(0).warnings()).containsExactly("This " + cancels + ".");
        assertThat(governance.rollback(ALICE, 2L, 0L).summary())
                .isEqualTo("back to version 0; " + cancels + "; api: limit 5 → 10")
                .isEqualTo(lastSummary());
        assertThat(governance.changesOf(3).changes().get(0).fields())
                .containsExactly(new FieldChange("limit", "5", "10"));
    }

    @Test
    void everyWayToEndACanarySaysSo() {
        String ended = "ends the canary of version %d on 10%% of keys (api: limit 10 → 0)";
        publish("{name: api, limit: 0}", 10);
        publish("", 100);
        assertThat(lastSummary()).isEqualTo(ended.formatted(1));
        publish("{name: api, limit: 0}", 10);
        governance.rollback(ALICE, null, null);
        assertThat(lastSummary()).isEqualTo(ended.formatted(3));
        publish("{name: api, limit: 0}", 10);
        governance.rollback(ALICE, null, 0L);
        assertThat(lastSummary()).isEqualTo("back to version 0; " + ended.formatted(5));
    }

    @Test
    void theHistoryOnDiskKeepsTheLastHundredReleasesAndEveryEntryThroughARestart() {
        for (int version = 1; version <= 102; version++) {
            publish("{name: api, limit: " + version + "}", 100);
        }
        assertThat(limitAfterRestart(Duration.ZERO)).isEqualTo(102);
        assertThat(governance.history(6)).extracting(Release::version).containsExactly(5L, 4L, 3L);
        assertThat(governance.audit(0, 500)).hasSize(102);
        assertThat(governance.changesOf(3).changes().get(0).fields())
                .containsExactly(new FieldChange("limit", "2", "3"));
        assertThatThrownBy(() -> governance.diffTo(2)).hasMessageContaining("not in the history");
    }

    private void schedule(int limit, @Nullable Instant start, @Nullable Instant end) {
        governance.publish(
                ALICE, governance.latest().version(), "rules: [{name: api, limit: " + limit + "}]", 100, start, end);
    }

    private long limitAfterRestart(Duration down) {
        stop();
        clock.advance(down);
        start();
        return limit();
    }

    private long limit() {
        return headgate.limit("api").rule().limit();
    }
}
