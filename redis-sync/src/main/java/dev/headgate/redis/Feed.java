package dev.headgate.redis;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The link's subscriptions on one server. One thread keeps them up; any may ask how they are. */
final class Feed {
    private static final System.Logger LOG = System.getLogger(Feed.class.getName());

    record Subscription(String channel, Consumer<byte[]> listener) {}

    private final Connection endpoint;
    private final Probe probe;
    private final Predicate<Subscription> allowed;
    private final Map<Subscription, Integer> listenerIds = new ConcurrentHashMap<>();
    private final Subscription probes;
    private volatile long lastHeard = Long.MIN_VALUE;
    private long subscribedAt;
    private boolean warned;

    Feed(Connection endpoint, Probe probe, Predicate<String> allowedChannels) {
        this.allowed = subscription -> allowedChannels.test(subscription.channel());
        this.endpoint = endpoint;
        this.probe = probe;
        probes = new Subscription(probe.channel(), message -> lastHeard = Probe.numberOf(message));
    }

    /** Whether what the master publishes on all of these channels is known to arrive here, and promptly. */
    boolean delivers(List<Subscription> wanted) {
        return allowed.test(probes)
                && probe.isRecent(lastHeard)
                && wanted.stream().filter(allowed).allMatch(listenerIds::containsKey);
    }

    /** Subscribes to whatever is missing and allowed. Starts afresh if probes have stopped or a right is gone. Blocks. */
    void listen(List<Subscription> wanted) {
        boolean silent = listenerIds.containsKey(probes) && !probe.isRecent(Math.max(lastHeard, subscribedAt));
        if (silent || !listenerIds.keySet().stream().allMatch(allowed)) {
            stop();
        }
        try {
            wanted.forEach(this::add);
            add(probes);
        } catch (RuntimeException e) {
            boolean news = !warned && !Thread.currentThread().isInterrupted();
            LOG.log(
                    news ? WARNING : DEBUG,
                    "Cannot subscribe on Redis, and will keep trying. "
                            + RedisFailure.of(e).words());
            warned = true;
        }
    }

    private void add(Subscription subscription) {
        if (allowed.test(subscription) && !listenerIds.containsKey(subscription)) {
            int id = endpoint.topic(subscription.channel())
                    .addListener(
                            byte[].class,
                            (channel, message) -> subscription.listener().accept(message));
            listenerIds.put(subscription, id);
            subscribedAt = probe.published();
        }
    }

    /** Drops every subscription, without waiting for a server that may be dead. */
    void stop() {
        listenerIds.forEach((subscription, id) -> {
            var _ = endpoint.topic(subscription.channel()).removeListenerAsync(id);
        });
        listenerIds.clear();
    }
}
