package dev.headgate.internal.monitoring;

import dev.headgate.fleet.KeyUsage.Holding;
import dev.headgate.fleet.Overview.RejectedKey;
import dev.headgate.internal.engine.Observer.RefusalCause;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Measures by how much the fleet has passed a limit, from the master's windows of a few keys that were just rejected. */
final class Overshoot {
    private static final int KEYS_PER_ROUND = 4;
    private static final List<String> AT_THE_LIMIT =
            List.of(Words.of(RefusalCause.WINDOW_FULL), Words.of(RefusalCause.SHARE_EMPTY));

    private volatile Map<String, Double> worst = Map.of();
    private List<RejectedKey> known = List.of();

    /** The worst of the last round under this rule, as a fraction of the limit. */
    double of(String rule) {
        return worst.getOrDefault(rule, 0.0);
    }

    /** Starts a round, and does not wait for it. */
    void measure(List<RejectedKey> rejections, Inspector inspector) {
        List<RejectedKey> earlier = known;
        known = rejections;
        Map<String, Double> round = new ConcurrentHashMap<>();
        known.stream()
                .filter(rejection -> AT_THE_LIMIT.contains(rejection.cause()))
                .filter(rejection -> rejection.limit() > 0 && !earlier.contains(rejection))
                .limit(KEYS_PER_ROUND)
                .forEach(rejection -> measure(rejection, inspector, round));
        worst = round;
    }

    private static void measure(RejectedKey rejection, Inspector inspector, Map<String, Double> round) {
        try {
            var _ = inspector
                    .holdings(inspector.key(rejection.rule(), rejection.key()))
                    .thenApply(rows -> rows.stream().mapToDouble(Holding::used).sum())
                    .thenAccept(used ->
                            round.merge(rejection.rule(), Math.max(0, used / rejection.limit() - 1), Math::max));
        } catch (ConfigException ruleIsGone) {
            // There is no limit left to pass.
        }
    }
}
