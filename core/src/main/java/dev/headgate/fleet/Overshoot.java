package dev.headgate.fleet;

import dev.headgate.engine.Observer.Cause;
import dev.headgate.fleet.Pulse.Rejection;
import dev.headgate.rule.ConfigException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Measures by how much the fleet has passed a limit, from the master's windows of a few keys that were just rejected. */
public final class Overshoot {
    private static final int KEYS_PER_ROUND = 4;

    private final Recorder recorder;
    private final Inspector inspector;
    private volatile Map<String, Double> worst = Map.of();
    private List<Rejection> known = List.of();

    public Overshoot(Recorder recorder, Inspector inspector) {
        this.recorder = recorder;
        this.inspector = inspector;
    }

    /** The worst of the last round under this rule, as a fraction of the limit. */
    public double of(String rule) {
        return worst.getOrDefault(rule, 0.0);
    }

    /** Starts a round, and does not wait for it. */
    public void measure() {
        List<Rejection> earlier = known;
        known = recorder.rejections();
        Map<String, Double> round = new ConcurrentHashMap<>();
        known.stream()
                .filter(rejection -> rejection.cause() == Cause.WINDOW_FULL || rejection.cause() == Cause.SHARE_EMPTY)
                .filter(rejection -> rejection.limit() > 0 && !earlier.contains(rejection))
                .limit(KEYS_PER_ROUND)
                .forEach(rejection -> measure(rejection, round));
        worst = round;
    }

    private void measure(Rejection rejection, Map<String, Double> round) {
        try {
            var unused = inspector
                    .usageAsync(rejection.rule(), rejection.key())
                    .thenAccept(usage -> round.merge(
                            rejection.rule(), Math.max(0, (double) usage.used() / rejection.limit() - 1), Math::max));
        } catch (ConfigException ruleIsGone) {
            // There is no limit left to pass.
        }
    }
}
