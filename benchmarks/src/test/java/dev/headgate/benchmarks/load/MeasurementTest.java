package dev.headgate.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.benchmarks.load.Answers.Answer;
import dev.headgate.benchmarks.load.Answers.Verdict;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class MeasurementTest {
    @Test
    void theWorstWindowSlidesAndCountsOnlyWhatSurelyFellInIt() {
        var answers = new Answers(List.of(
                new Answer(0, 0, 0, Verdict.ADMITTED),
                new Answer(0, 50, 50, Verdict.ADMITTED),
                new Answer(0, 55, 55, Verdict.REJECTED),
                new Answer(1, 70, 70, Verdict.ADMITTED),
                new Answer(2, 109, 109, Verdict.ADMITTED),
                new Answer(3, 109, 111, Verdict.ADMITTED)));

        assertThat(answers.worstWindow()).isEqualTo(3);
        assertThat(answers.millis(0.5)).isZero();
        assertThat(answers.millis(1)).isEqualTo(2_000);
    }

    @Test
    void theReferenceAdmitsTheLimitOncePerWindow() {
        Workload floods =
                Workload.named("a").burst(5_000, 0, 1).burst(5_000, 58, 59).burst(300, 62, 63);

        assertThat(floods.reference()).isEqualTo(1_300);
    }

    @Test
    void aRunRecordsEveryAnswerAndEveryFailure() {
        Workload workload =
                Workload.named("a").burst(30, 0, 0.01, 0).burst(20, 0, 0.01, 1).burst(10, 0, 0.01, 2);
        Fleet fleet = (node, key) -> {
            if (node == 2) {
                throw new IOException();
            }
            return node == 0;
        };

        Answers answers = new Run(workload, fleet, new Stopwatch()).await();

        assertThat(List.of(answers.size(), answers.admitted(), answers.failed()))
                .containsExactly(60, 30, 10);
    }
}
