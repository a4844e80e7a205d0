package dev.headgate.benchmarks.load;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** What a fleet answered to some requests. Times are seconds since the start of the run. */
public record Answers(List<Answer> all) {
    public enum Verdict {
        ADMITTED,
        REJECTED,
        FAILED
    }

    public record Answer(int node, double asked, double answered, Verdict verdict) {}

    public Answers where(Predicate<Answer> condition) {
        return new Answers(all.stream().filter(condition).toList());
    }

    public Answers with(Verdict verdict) {
        return where(answer -> answer.verdict() == verdict);
    }

    public Answers on(int node) {
        return where(answer -> answer.node() == node);
    }

    public int size() {
        return all.size();
    }

    public int admitted() {
        return with(Verdict.ADMITTED).size();
    }

    /** Rejected or failed, which is all the same to the client. */
    public int refused() {
        return size() - admitted();
    }

    public int failed() {
        return with(Verdict.FAILED).size();
    }

    /** The most admissions that were both asked for and answered within one window, so surely decided in it. */
    public int worstWindow() {
        List<Answer> admitted = with(Verdict.ADMITTED).all.stream()
                .sorted(Comparator.comparingDouble(Answer::asked))
                .toList();
        long worst = 0;
        for (int first = 0; first < admitted.size(); first++) {
            double end = admitted.get(first).asked() + Workload.WINDOW_SECONDS;
            long inside = admitted.subList(first, admitted.size()).stream()
                    .takeWhile(answer -> answer.asked() < end)
                    .filter(answer -> answer.answered() < end)
                    .count();
            worst = Math.max(worst, inside);
        }
        return (int) worst;
    }

    /** A quantile of the time that calls took, by nearest rank. It leaves out any wait for a free thread. */
    public double millis(double quantile) {
        return all.stream()
                .mapToDouble(answer -> 1_000 * (answer.answered() - answer.asked()))
                .sorted()
                .skip(Math.max(0, (long) Math.ceil(quantile * size()) - 1))
                .findFirst()
                .orElse(Double.NaN);
    }
}
