package dev.headgate.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.NaiveModel.Admitted;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import dev.headgate.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Drives one key with bursts, trickles and long silences, beside a {@link NaiveModel}. */
class AlgorithmPropertiesTest {
    private static final int CALLS = 250;
    private static final long CENTURY = Duration.ofDays(36_500).toNanos();

    @Provide
    Arbitrary<Rule> rules() {
        return Combinators.combine(
                        Arbitraries.of(Algorithm.class),
                        Arbitraries.of(1L, 2L, 7L, 40L, 120L, 999_983L, 2_000_000_000L),
                        Arbitraries.of("1ms", "7ms", "1s", "1m", "61m", "30d", "366d"),
                        Arbitraries.of(0.01, 0.3, 1.0, 2.5))
                .as((algorithm, limit, per, burst) -> {
                    RuleBuilder rule = Rule.named("r").limit(limit).per(per).algorithm(algorithm);
                    if (algorithm == Algorithm.TOKEN_BUCKET) {
                        rule.burst((long) Math.max(1, Math.min(2e9, limit * burst)));
                    }
                    return rule.build();
                });
    }

    @Property(tries = 250, seed = "1")
    void neverAdmitsOverTheCeiling(@ForAll("rules") Rule rule, @ForAll long seed) {
        Run run = new Run(rule, seed);
        for (int i = 0; i < CALLS; i++) {
            long cost = run.next();
            boolean fits = run.model.fits(cost, run.now);
            assertThat(!run.call(cost).allowed() || fits).as("call %d", i).isTrue();
        }
        assertThat(run.model.admitted).isNotEmpty();
    }

    /** A log merges entries toward the later time, so usage may count for a small part of a window too long. */
    @Property(tries = 250, seed = "2")
    void refusesOnlyWhatWouldNotHaveFitAMomentEarlier(@ForAll("rules") Rule rule, @ForAll long seed) {
        Run run = new Run(rule, seed);
        long moment = switch (rule.algorithm()) {
            case SLIDING_WINDOW, CONCURRENCY, ADAPTIVE -> run.per / 8;
            case FIXED_WINDOW -> 0;
            case TOKEN_BUCKET -> run.per / 1000;
        };
        for (int i = 0; i < CALLS; i++) {
            long cost = run.next();
            if (!run.call(cost).allowed()) {
                assertThat(run.model.fits(cost, run.now - moment))
                        .as("call %d", i)
                        .isFalse();
            }
        }
    }

    @Property(tries = 250, seed = "3")
    void aRetrySucceedsAtRetryAfterAndNoSooner(@ForAll("rules") Rule rule, @ForAll long seed) {
        Run run = new Run(rule, seed);
        for (int i = 0; i < CALLS && run.now < CENTURY; i++) {
            long cost = run.next();
            Decision decision = run.call(cost);
            if (!decision.allowed()
                    && rule.algorithm() != Algorithm.CONCURRENCY
                    && rule.algorithm() != Algorithm.ADAPTIVE) {
                long retryAt = run.now + decision.retryAfter().toNanos();
                assertThat(retryAt).isGreaterThan(run.now);
                // The open entry of a log is rounded up, by at most a ten-millionth of the window.
                run.now = Math.max(run.now, retryAt - 1 - run.per / 10_000_000);
                assertThat(run.call(cost).allowed()).as("early retry %d", i).isFalse();
                run.now = retryAt;
                assertThat(run.call(cost).allowed()).as("retry %d", i).isTrue();
            }
        }
    }

    @Property(tries = 600, seed = "4")
    void refundsEarlyLateOrRepeatedMintNothing(@ForAll("rules") Rule rule, @ForAll long seed) {
        Run run = new Run(rule, seed);
        for (int i = 0; i < CALLS; i++) {
            long cost = run.next();
            boolean fits = run.model.fits(cost, run.now);
            assertThat(!run.call(cost).allowed() || fits).as("call %d", i).isTrue();
            if (run.random.nextBoolean() && !run.decisions.isEmpty()) {
                int back = run.random.nextInt(Math.min(run.decisions.size(), run.random.nextBoolean() ? 3 : CALLS));
                run.refund(run.decisions.size() - 1 - back);
            }
        }
    }

    @Property(tries = 100, seed = "5")
    void aRefundAtOnceLeavesNoTrace(@ForAll("rules") Rule rule, @ForAll long seed) {
        Run run = new Run(rule, seed);
        for (int i = 0; i < CALLS; i++) {
            long cost = run.next();
            long before = run.limiter.quota().remaining();
            Decision decision = run.call(cost);
            assertThat(decision.allowed()).isEqualTo(cost <= before);
            if (decision.allowed() && run.random.nextBoolean()) {
                assertThat(decision.remaining(0)).isEqualTo(before - cost);
                decision.refund();
                assertThat(run.limiter.quota().remaining()).isEqualTo(before);
            }
        }
    }

    /** It is its own clock, and runs no timers, so that it can leap over years. */
    private static final class Run implements Clock {
        final Random random;
        final NaiveModel model;
        final Caller limiter;
        final List<Decision> decisions = new ArrayList<>();
        final long per;
        long now;

        private final List<Admitted> admissions = new ArrayList<>();
        private final long capacity;
        private final int callsPerWindow;

        Run(Rule rule, long seed) {
            random = new Random(seed);
            model = new NaiveModel(rule);
            per = rule.per().toNanos();
            capacity = rule.burst();
            callsPerWindow = 2 + random.nextInt(150);
            limiter = Caller.of(Caller.engine(Settings.defaults(), this), rule);
        }

        /** Moves on to the next call, and returns its cost. */
        long next() {
            int kind = random.nextInt(200);
            long longestGap =
                    kind < 60 ? 1 : kind < 197 ? 2 * per / callsPerWindow : kind < 199 ? 2 * per : CENTURY / 20;
            now += now < CENTURY ? random.nextLong(longestGap) : 0;
            long usual = Math.min(capacity, 1 + 4 * capacity / callsPerWindow);
            return 1 + random.nextLong(random.nextInt(30) == 0 ? capacity : usual);
        }

        Decision call(long cost) {
            Decision decision = limiter.acquire(new String[0], cost);
            if (decision.allowed()) {
                Admitted admitted = new Admitted(now, cost);
                model.admitted.add(admitted);
                admissions.add(admitted);
                decisions.add(decision);
            }
            return decision;
        }

        void refund(int index) {
            decisions.get(index).refund();
            model.admitted.remove(admissions.get(index));
        }

        @Override
        public long nanos() {
            return now;
        }

        @Override
        public long epochMillis() {
            return now / 1_000_000;
        }

        @Override
        public void schedule(long delayNanos, Runnable task) {}

        @Override
        public void callBack(Runnable task) {
            task.run();
        }
    }
}
