package dev.headgate.benchmarks.regions;

import dev.headgate.benchmarks.load.Answers;
import dev.headgate.benchmarks.load.Answers.Answer;
import dev.headgate.benchmarks.load.Answers.Verdict;
import dev.headgate.benchmarks.load.Workload;
import java.util.Comparator;
import java.util.List;

/** The span in which a key came nearest to the ceiling of release 0.1.0 in the standard fleet, or farthest past it. */
record Peak(double seconds, int admitted, int ceiling) {
    private static final int FAR_NODES = Workload.NODES - 1;

    static Peak ofMinute(Answers answers, int limit) {
        return new Peak(Workload.WINDOW_SECONDS, answers.worstWindow(), ceilingOver(limit));
    }

    /** For a run that is shorter than the window. */
    static Peak ofHour(Answers answers, int limit) {
        return new Peak(3_600, answers.admitted(), ceilingOver(limit));
    }

    /** Tries every span from one admission's request to another's answer, and counts what surely fell in it. */
    static Peak ofBucket(Answers answers, int burst, double perSecond) {
        List<Answer> admitted = answers.with(Verdict.ADMITTED).all().stream()
                .sorted(Comparator.comparingDouble(Answer::answered))
                .toList();
        var worst = new Peak(0, 0, ceilingOver(burst));
        for (Answer first : admitted) {
            int count = 0;
            for (Answer last : admitted) {
                if (last.asked() >= first.asked()) {
                    double seconds = last.answered() - first.asked();
                    var span = new Peak(seconds, ++count, ceilingOver(burst + perSecond * seconds));
                    worst = span.room() < worst.room() ? span : worst;
                }
            }
        }
        return worst;
    }

    private static int ceilingOver(double limit) {
        return (int) (limit + Math.max(limit / 20, FAR_NODES));
    }

    /** Negative if the ceiling was passed. */
    int room() {
        return ceiling - admitted;
    }
}
