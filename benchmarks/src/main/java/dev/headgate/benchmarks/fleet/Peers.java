package dev.headgate.benchmarks.fleet;

import static dev.headgate.benchmarks.load.Workload.CEILING;
import static dev.headgate.benchmarks.load.Workload.LIMIT;
import static dev.headgate.benchmarks.load.Workload.NODES;

import dev.headgate.benchmarks.load.Fleet;
import dev.headgate.benchmarks.load.Run;
import dev.headgate.benchmarks.load.Workload;
import dev.headgate.testbed.StandardFleet.Region;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.BucketProxy;
import io.github.bucket4j.distributed.proxy.optimization.DelayParameters;
import io.github.bucket4j.distributed.proxy.optimization.Optimization;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import io.github.bucket4j.distributed.proxy.optimization.manual.ManuallySyncingOptimization;
import io.github.bucket4j.redis.redisson.Bucket4jRedisson;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.redisson.Redisson;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/**
 * The other distributed limiters, each set up to do its best at the same limit in the same regions. Node n is in
 * region n % 5, and uses that region's client.
 */
final class Peers implements AutoCloseable {
    static final Duration WINDOW = Duration.ofSeconds(Workload.WINDOW_SECONDS);

    private static final Duration SYNC_INTERVAL = Duration.ofSeconds(1);
    private static final int TOLERANCE = CEILING - LIMIT;

    private record Holder(String key, int node) {
        int region() {
            return node % NODES;
        }
    }

    private final List<RedissonClient> clients;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    Peers(List<Region> regions) {
        clients = regions.stream().map(region -> client(region.masterUri())).toList();
    }

    /** Under ten connections, all warm: Redisson then pipelines, and no call waits for a free one. */
    static RedissonClient client(String uri) {
        var config = new Config().setNettyThreads(2).setThreads(2);
        config.useSingleServer().setAddress(uri).setConnectionPoolSize(4).setConnectionMinimumIdleSize(4);
        return Redisson.create(config);
    }

    /** The peers by name, with the keys created beforehand wherever a peer needs that. */
    Map<String, Fleet> all(List<String> keys) {
        var peers = new LinkedHashMap<String, Fleet>();
        peers.put("Redisson RRateLimiter", rateLimiter(LIMIT, keys));
        peers.put("Bucket4j, delaying", delaying());
        peers.put("Bucket4j, manual sync", manuallySynced(manualBuckets(LIMIT, LIMIT), true));
        // A full bucket and its refill make twice the limit; a small one keeps near the ceiling, and gives up bursts.
        peers.put("Bucket4j, manual sync, capacity 50", manuallySynced(manualBuckets(LIMIT, TOLERANCE), true));
        return peers;
    }

    Fleet rateLimiter(int limit, List<String> keys) {
        var limiters = new ConcurrentHashMap<Holder, RRateLimiter>();
        keys.forEach(key -> clients.get(0).getRateLimiter(key).trySetRate(RateType.OVERALL, limit, WINDOW));
        return (node, key) -> limiters.computeIfAbsent(
                        new Holder(key, node),
                        holder -> clients.get(holder.region()).getRateLimiter(key))
                .tryAcquire();
    }

    /** Each node may run ahead by its part of the tolerance that Headgate has. */
    private Fleet delaying() {
        var buckets = new ConcurrentHashMap<Holder, BucketProxy>();
        var source = buckets(
                "delaying:",
                LIMIT,
                LIMIT,
                Optimizations.delaying(new DelayParameters(TOLERANCE / NODES, SYNC_INTERVAL)));
        return (node, key) ->
                buckets.computeIfAbsent(new Holder(key, node), source).tryConsume(1);
    }

    /**
     * Bucket4j for many short-lived keys, where syncing the idle ones as well would swamp the master. The buckets are
     * created beforehand, as RRateLimiter's are, or a client's first request would take three round trips.
     */
    Fleet syncedAfterUse(int limit, List<String> keys) {
        var source = manualBuckets(limit, limit);
        keys.forEach(key -> fetched(source.apply(new Holder(key, 0))));
        return manuallySynced(source, false);
    }

    private Function<Holder, BucketProxy> manualBuckets(int limit, int capacity) {
        return buckets("manual" + capacity + ":", limit, capacity, new ManuallySyncingOptimization());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A sync that fails is made up for by the next.
    private Fleet manuallySynced(Function<Holder, BucketProxy> source, boolean syncIdle) {
        // Roomy, so that a first fetch holds up no other key's bin.
        var buckets = new ConcurrentHashMap<Holder, BucketProxy>(1 << 14);
        Set<BucketProxy> due = ConcurrentHashMap.newKeySet();
        Set<BucketProxy> syncing = ConcurrentHashMap.newKeySet();
        Runnable syncDue = () -> List.copyOf(due).stream().filter(syncing::add).forEach(bucket -> {
            if (!syncIdle) {
                due.remove(bucket);
            }
            CompletableFuture.runAsync(bucket.getOptimizationController()::syncImmediately, Run.THREADS)
                    .whenComplete((done, failure) -> syncing.remove(bucket));
        });
        timer.scheduleAtFixedRate(syncDue, 0, SYNC_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        return (node, key) -> {
            BucketProxy bucket =
                    buckets.computeIfAbsent(new Holder(key, node), holder -> fetched(source.apply(holder)));
            boolean admitted = bucket.tryConsume(1);
            due.add(bucket);
            return admitted;
        };
    }

    /** One caller fetches a bucket's first state. Left to themselves, all callers race to write it. */
    private static BucketProxy fetched(BucketProxy bucket) {
        var _ = bucket.getAvailableTokens();
        return bucket;
    }

    private Function<Holder, BucketProxy> buckets(String prefix, int limit, int capacity, Optimization optimization) {
        var configuration = BucketConfiguration.builder()
                .addLimit(bandwidth -> bandwidth.capacity(capacity).refillGreedy(limit, WINDOW))
                .build();
        var managers = clients.stream()
                .map(client -> Bucket4jRedisson.casBasedBuilder(((Redisson) client).getCommandExecutor())
                        .build())
                .toList();
        return holder -> managers.get(holder.region())
                .builder()
                .withOptimization(optimization)
                .build(prefix + holder.key(), () -> configuration);
    }

    @Override
    public void close() {
        timer.shutdownNow();
        clients.forEach(RedissonClient::shutdown);
    }
}
