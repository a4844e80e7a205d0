package dev.headgate.benchmarks.decisions;

import dev.headgate.Headgate;
import dev.headgate.Limit;
import dev.headgate.decision.Decision;
import java.time.Duration;
import java.util.List;

/** Headgate by its plainest call, which also looks the rule up by name. */
final class OurAdmitter implements Admitter {
    private static final int AT_ONCE = 2_000;

    final Instance node;
    private final Headgate headgate;

    OurAdmitter(Instance node) {
        this.node = node;
        this.headgate = node.headgate();
    }

    @Override
    public boolean admits(String key) {
        return headgate.tryAcquire(Contender.RULE, key).allowed();
    }

    /** Many keys at once, since a joined node must ask Redis for the second half of each limit. */
    @Override
    public void spend(List<String> keys) {
        Limit limit = headgate.limit(Contender.RULE);
        for (int from = 0; from < keys.size(); from += AT_ONCE) {
            keys.subList(from, Math.min(keys.size(), from + AT_ONCE)).stream()
                    .map(key -> limit.acquireAsync(List.of(key), Rate.SCARCE.limit, Duration.ofMinutes(1)))
                    .toList()
                    .forEach(spent -> {
                        Decision decision = spent.toCompletableFuture().join();
                        Admitter.expect(true, decision.allowed());
                    });
        }
    }

    @Override
    public void close() {
        node.close();
    }
}
