package dev.headgate.simulation.overload;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The controller of adaptive rules, with its one set of constants, before many kinds of service. */
class AdaptiveTest {
    private static final Stage POOL = Stage.pool(12, 0.02);

    @ParameterizedTest
    @CsvSource({"4,0.002", "4,0.02", "4,0.5", "12,0.002", "12,0.02", "12,0.5", "200,0.02"})
    void anOverloadedPoolStaysBusyAndQuickAlsoOnceItHasSlowedDown(int workers, double work) {
        List<Stage> stages = Scenarios.overload(Stage.pool(workers, work), workers > 100 ? 400 : 1000);
        List<Answers> answers = run(stages);
        for (int i = 1; i <= 2; i++) {
            assertThat(Scenarios.goodput(stages.get(i), answers.get(i))).isGreaterThan(0.95);
            assertThat(answers.get(i).latency(0.99))
                    .isLessThan(3 * stages.get(i).serviceSeconds());
        }
        assertThat(answers.get(0).refused()).isZero();
        assertThat(answers.get(3).refusedShare()).isLessThan(0.01);
    }

    static Stream<Named<List<Stage>>> overloaded() {
        return named(Scenarios.overloaded());
    }

    @ParameterizedTest
    @MethodSource("overloaded")
    void otherKindsOfServiceStayBusyAndQuickToo(List<Stage> stages) {
        Stage last = stages.getLast();
        Answers answers = run(stages).get(stages.size() - 1);
        assertThat(Scenarios.goodput(last, answers)).isGreaterThan(0.85);
        assertThat(answers.latency(0.5)).isLessThan(3 * last.serviceSeconds());
    }

    static Stream<Named<List<Stage>>> healthy() {
        return named(Scenarios.healthy());
    }

    @ParameterizedTest
    @MethodSource("healthy")
    void aHealthyServiceIsRefusedNothing(List<Stage> stages) {
        assertThat(run(stages)).extracting(Answers::refused).containsOnly(0);
    }

    @Test
    void anHourOfOverloadEndsAsItBegan() {
        Stage service = Stage.pool(12, 0.2).logNormal(0.5);
        List<Stage> minutes =
                IntStream.range(0, 12).mapToObj(i -> service.load(3, 300)).toList();
        assertThat(run(minutes)).allSatisfy(answers -> {
            assertThat(answers.latency(0.5)).isLessThan(2 * service.serviceSeconds());
            assertThat(Scenarios.goodput(minutes.get(0), answers)).isGreaterThan(0.95);
        });
    }

    @ParameterizedTest
    @MethodSource("broken")
    void aBrokenServiceGetsAFewProbesAndThenAllItsTrafficAgain(Stage broken) {
        Stage well = POOL.load(0.6, 5);
        List<Answers> answers = run(List.of(well, broken, broken, well.lasting(8), well));
        assertThat(answers.get(2).offered() - answers.get(2).refused()).isBetween(1, 4 * 6 + 1);
        assertThat(answers.get(4).refused()).isZero();
    }

    static Stream<Named<Stage>> broken() {
        Stage well = POOL.load(0.6, 6);
        return Stream.of(
                Named.of("fast failures", well.failing(1)),
                Named.of("timeouts", well.paused(6).timingOut(1)),
                Named.of("a hang", well.paused(6)));
    }

    @Test
    void aBacklogThatOnlyTheCallersThreadsHoldBackIsOverloadToo() {
        Threads callers = new Threads(200, POOL.load(100, 4));
        assertThat(callers.answers.latency(0.5)).isLessThan(4 * POOL.serviceSeconds());
    }

    @Test
    void threadsThatAlwaysHaveACallAtAHealthyServiceAreRefusedNothing() {
        assertThat(new Threads(50, POOL.workers(50).mix(0.005, 0.9).load(30, 5)).refused)
                .isZero();
    }

    /** Requests that find no free thread never reach the limiter. The stage runs twice; the answers are the second's. */
    private static final class Threads {
        final Answers answers;
        int refused;
        private int busy;

        Threads(int count, Stage stage) {
            Trial trial = new Trial(1, List.of(stage, stage));
            Gate gate = new AdaptiveGate(trial::nanos);
            answers = trial.run(() -> busy < count ? enter(gate) : null).get(1);
        }

        private Gate.Permit enter(Gate gate) {
            Gate.Permit permit = gate.enter();
            if (permit == null) {
                refused++;
                return null;
            }
            busy++;
            return success -> {
                busy--;
                permit.end(success);
            };
        }
    }

    private static Stream<Named<List<Stage>>> named(List<Scenarios.Scenario> scenarios) {
        return scenarios.stream().map(scenario -> Named.of(scenario.name(), scenario.stages()));
    }

    private static List<Answers> run(List<Stage> stages) {
        Trial trial = new Trial(1, stages);
        return trial.run(new AdaptiveGate(trial::nanos));
    }
}
