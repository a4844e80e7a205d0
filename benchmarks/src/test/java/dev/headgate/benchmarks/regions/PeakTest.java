package dev.headgate.benchmarks.regions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.benchmarks.load.Answers;
import dev.headgate.benchmarks.load.Answers.Answer;
import dev.headgate.benchmarks.load.Answers.Verdict;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PeakTest {
    @Test
    void theCeilingAddsFivePercentOrOneRequestForEachFarNode() {
        assertThat(Peak.ofMinute(answers(), 1_000).ceiling()).isEqualTo(1_050);
        assertThat(Peak.ofMinute(answers(), 6).ceiling()).isEqualTo(10);
    }

    @Test
    void aBucketIsJudgedByItsWorstSpanHoweverIdleItWasBefore() {
        Answers answers = answers(admitted(10, 0, 0), admitted(100, 50, 50), admitted(30, 52, 52));

        assertThat(Peak.ofBucket(answers, 100, 10)).isEqualTo(new Peak(2, 130, 126));
    }

    @Test
    void aSlowAnswerMayHaveBeenDecidedAfterARefill() {
        Answers answers = answers(admitted(100, 0, 0), admitted(30, 0, 3));

        assertThat(Peak.ofBucket(answers, 100, 10).room()).isEqualTo(5);
    }

    private static Answers admitted(int count, double asked, double answered) {
        return new Answers(Collections.nCopies(count, new Answer(0, asked, answered, Verdict.ADMITTED)));
    }

    private static Answers answers(Answers... parts) {
        return new Answers(
                Stream.of(parts).map(Answers::all).flatMap(List::stream).toList());
    }
}
