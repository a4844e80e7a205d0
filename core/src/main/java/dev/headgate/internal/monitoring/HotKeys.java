package dev.headgate.internal.monitoring;

import dev.headgate.fleet.Overview.HotKey;
import dev.headgate.internal.window.Keys;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ToLongFunction;

/**
 * A bounded top-K from samples. In each period, a rule's true count of requests is divided among its samples; the
 * estimates fade, and only the largest are kept.
 */
final class HotKeys {
    static final int SHOWN = 100;

    private static final int KEPT = 500;
    /** With periods of two seconds, an estimate halves in about 13. */
    private static final double FADE = 0.9;

    private static final double FADED = 0.3;
    /** Among many keys, one or two samples are chance. */
    private static final double TELLING_SAMPLES = 2.5;

    private record RuleKey(String rule, Object key) {}

    private record Estimate(double requests, double samples) {
        Estimate plus(Estimate other) {
            return new Estimate(requests + other.requests, samples + other.samples);
        }

        boolean telling() {
            return samples >= TELLING_SAMPLES || requests <= 2 * samples;
        }
    }

    /** Requests only add to it. Counting is cold code, which would cost each sampled one many microseconds. */
    private final Queue<RuleKey> samples = new ConcurrentLinkedQueue<>();

    // Only the thread that ends periods uses these.
    private final Map<RuleKey, Estimate> estimates = new HashMap<>();
    private double seconds;

    private volatile List<HotKey> top = List.of();

    void add(String rule, Object key) {
        samples.add(new RuleKey(rule, key));
    }

    List<HotKey> top() {
        return top;
    }

    void endPeriod(double periodSeconds, ToLongFunction<String> requestsOfRule) {
        Map<RuleKey, Integer> taken = takeSamples();
        Map<String, Integer> samplesOfRule = new HashMap<>();
        taken.forEach((id, count) -> samplesOfRule.merge(id.rule(), count, Integer::sum));
        seconds = seconds * FADE + periodSeconds;
        estimates.replaceAll((id, old) -> new Estimate(old.requests() * FADE, old.samples() * FADE));
        taken.forEach((id, count) -> {
            double weight =
                    (double) requestsOfRule.applyAsLong(id.rule()) / samplesOfRule.getOrDefault(id.rule(), count);
            estimates.merge(id, new Estimate(count * Math.max(1, weight), count), Estimate::plus);
        });
        estimates.values().removeIf(estimate -> estimate.samples() < FADED);
        List<Map.Entry<RuleKey, Estimate>> ranked = estimates.entrySet().stream()
                .map(Map.Entry::copyOf)
                .sorted(Comparator.comparing((Map.Entry<RuleKey, Estimate> entry) ->
                                !entry.getValue().telling())
                        .thenComparingDouble(entry -> -entry.getValue().requests()))
                .toList();
        ranked.stream().skip(KEPT).forEach(entry -> estimates.remove(entry.getKey()));
        top = ranked.stream()
                .filter(entry -> entry.getValue().telling())
                .limit(SHOWN)
                .map(entry -> new HotKey(
                        entry.getKey().rule(),
                        Keys.text(entry.getKey().key()),
                        Math.round(entry.getValue().requests() / seconds * 100) / 100.0))
                .toList();
    }

    private Map<RuleKey, Integer> takeSamples() {
        Map<RuleKey, Integer> taken = new HashMap<>();
        for (RuleKey id = samples.poll(); id != null; id = samples.poll()) {
            taken.merge(id, 1, Integer::sum);
        }
        return taken;
    }
}
