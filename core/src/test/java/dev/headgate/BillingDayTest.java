package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.decision.Decision;
import dev.headgate.fleet.PeriodUsage.Which;
import dev.headgate.time.Clock;
import dev.headgate.time.FakeClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BillingDayTest {
    private final Database days = new Database();
    private final LeapingClock clock = new LeapingClock();

    @TempDir
    Path history;

    private Headgate headgate;

    @AfterEach
    void close() {
        headgate.close();
    }

    /** The model keeps every admission, and finds a period by walking from day to day. The year has a 29 February. */
    @ParameterizedTest
    @ValueSource(strings = {"Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"})
    void aYearOfMonthlyQuotasAgreesWithANaiveModel(String name) {
        record Admission(Instant at, int cost) {}
        ZoneId zone = ZoneId.of(name);
        days.with("2", 2).with("15", 15).with("29", 29).with("30", 30).with("31", 31);
        List<String> keys = List.of("1", "2", "15", "29", "30", "31");
        Limit plan = plan("month, zone: " + zone, "2027-07-01T00:00:00Z");
        Map<String, List<Admission>> admitted = new HashMap<>();
        var random = new Random(name.hashCode());
        int refusals = 0;

        for (LocalDate day = LocalDate.of(2027, 7, 2); day.isBefore(LocalDate.of(2028, 7, 3)); day = day.plusDays(1)) {
            Instant midnight = day.atStartOfDay(zone).toInstant();
            for (long millis : new long[] {-1, 0, 1 + random.nextInt(80_000_000)}) {
                Instant now = midnight.plusMillis(millis);
                clock.leapTo(now);
                for (String key : keys) {
                    LocalDate today = LocalDate.ofInstant(now, zone);
                    Instant start =
                            billingDay(today, key, -1).atStartOfDay(zone).toInstant();
                    Instant end = billingDay(today.plusDays(1), key, 1)
                            .atStartOfDay(zone)
                            .toInstant();
                    List<Admission> past = admitted.computeIfAbsent(key, none -> new ArrayList<>());
                    int used = past.stream()
                            .filter(one -> !one.at.isBefore(start))
                            .mapToInt(Admission::cost)
                            .sum();
                    int cost = 1 + random.nextInt(25);

                    Decision decision = plan.tryAcquire(key, cost);

                    assertThat(decision.allowed()).as("%s at %s", key, now).isEqualTo(used + cost <= 1000);
                    assertThat(now.plusNanos(decision.resetNanos(0))).isEqualTo(end);
                    if (decision.allowed()) {
                        assertThat(decision.remaining(0)).isEqualTo(1000 - used - cost);
                        past.add(new Admission(now, cost));
                    } else {
                        refusals++;
                    }
                }
            }
        }
        assertThat(refusals).isBetween(500, 2000);
    }

    private static LocalDate billingDay(LocalDate from, String key, int step) {
        LocalDate day = from;
        while (day.getDayOfMonth() != Math.min(Integer.parseInt(key), day.lengthOfMonth())) {
            day = day.plusDays(step);
        }
        return day;
    }

    @Test
    void afterAChangeOfBillingDayEachAdmissionKeepsTheEndOfItsOwnPeriod() {
        Limit plan = plan("month", "2027-01-10T00:00:00Z");
        Decision before = plan.tryAcquire("ann", 700);
        days.with("ann", 15);
        plan.invalidate("ann");

        assertThat(plan.tryAcquire("ann", 300).allowed()).isTrue();
        assertThat(plan.tryAcquire("ann").retryAfter()).isEqualTo(Duration.ofDays(5));
        assertThat(plan.tryAcquire("ann", 301).retryAfter()).isEqualTo(Duration.ofDays(22));
        clock.leapTo(Instant.parse("2027-01-15T00:00:00Z"));
        assertThat(plan.tryAcquire("ann", 100).remaining(0)).isEqualTo(200);
        before.settle(650);
        assertThat(plan.quota("ann").remaining()).isEqualTo(250);
        assertThat(billed(Which.CURRENT))
                .containsExactlyInAnyOrder("2027-01-01 2027-02-01 650", "2027-01-15 2027-02-15 100");
        assertThat(billed(Which.PREVIOUS)).containsExactly("2026-12-15 2027-01-15 300");
        clock.leapTo(Instant.parse("2027-02-01T00:00:00Z"));
        assertThat(plan.quota("ann").remaining()).isEqualTo(900);
        assertThat(plan.quota("ann").resetAfter()).isEqualTo(Duration.ofDays(14));
    }

    @Test
    void aLateRefundDoesNotReachTheNextPeriod() {
        Limit plan = plan("month", "2027-01-31T23:59:59Z");
        Decision january = plan.tryAcquire("ann", 700);
        clock.leapTo(Instant.parse("2027-02-01T00:00:01Z"));
        plan.tryAcquire("ann", 100);

        january.refund();

        assertThat(plan.quota("ann").remaining()).isEqualTo(900);
    }

    @Test
    void workThatWasChargedBeforeTheBillingDayWasKnownEndsOnThatDay() {
        Limit plan = plan("month", "2027-01-20T00:00:00Z");
        days.with("ann", 15).down = true;
        plan.charge("ann", 1200);
        days.down = false;

        assertThat(plan.tryAcquire("ann").retryAfter()).isEqualTo(Duration.ofDays(26));
        assertThat(billed(Which.CURRENT)).containsExactly("2027-01-15 2027-02-15 1200");
    }

    @Test
    void aWeekBeginsOnTheKeysDayAndAnUnusedQuotaTellsItsEndToo() {
        days.with("ann", 7);
        Limit plan = plan("week", "2027-01-04T00:00:00Z");

        assertThat(plan.quota("ann").resetAfter()).isEqualTo(Duration.ofDays(6));
        assertThat(plan.quota("bob").resetAfter()).isEqualTo(Duration.ofDays(7));
    }

    @Test
    void aLoneNodeFollowsItsWallClockAfterTheMachineHasSlept() {
        Limit plan = plan("month", "2027-01-31T20:00:00Z");
        plan.tryAcquire("ann", 1000);

        clock.wallMillis = Instant.parse("2027-02-01T01:00:00Z").toEpochMilli();
        clock.nanos = 2_000_000_000L;

        assertThat(plan.tryAcquire("ann").allowed()).isTrue();
    }

    private List<String> billed(Which period) {
        try (var lines = headgate.operations().usageByKey("plan", period)) {
            return lines.map(line -> (line.start() + " " + line.end() + " " + line.used()).replace("T00:00:00Z", ""))
                    .toList();
        }
    }

    private Limit plan(String calendar, String start) {
        clock.wallMillis = Instant.parse(start).toEpochMilli();
        headgate = Headgate.builder()
                .configText("rules: [{name: plan, limit: 1000, by: [user], anchor: day, calendar: " + calendar + "}]")
                .settings(settings -> settings.history(history))
                .anchor("day", days)
                .clock(clock)
                .build();
        return headgate.limit("plan");
    }

    /** Runs its timers for 10 s after each leap, where a {@link FakeClock} would sweep three million times a year. */
    private static final class LeapingClock implements Clock {
        private final FakeClock timers = new FakeClock();
        volatile long nanos;
        volatile long wallMillis;

        void leapTo(Instant time) {
            long leap = (time.toEpochMilli() - wallMillis) * 1_000_000;
            long before = nanos;
            nanos = before + leap;
            wallMillis = time.toEpochMilli();
            timers.advance(Duration.ofSeconds(10));
        }

        @Override
        public long nanos() {
            return nanos;
        }

        @Override
        public long epochMillis() {
            return wallMillis;
        }

        @Override
        public void schedule(long delayNanos, Runnable task) {
            timers.schedule(delayNanos, task);
        }

        @Override
        public void callBack(Runnable task) {
            task.run();
        }
    }
}
