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

/** The other distributed limiters, each set up to do its best at the same limit in the same regions. */
final class Peers implements AutoCloseable {
    static final Duration WINDOW = Duration.ofSeconds(Workload.WINDOW_SECONDS);

    private static final Duration SYNC_INTERVAL = Duration.ofSeconds(1);
    private static final int TOLERANCE = CEILING - LIMIT;

    private record Holder(String key, int node) {}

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
        peers.put("Redisson RRateLimiter", rateLimiter(keys));
        peers.put("Bucket4j, delaying", delaying());
        peers.put("Bucket4j, manual sync", manuallySynced(LIMIT));
        // A full bucket and its refill make twice the limit; a small one keeps near the ceiling, and gives up bursts.
        peers.put("Bucket4j, manual sync, capacity 50", manuallySynced(TOLERANCE));
        return peers;
    }

    private Fleet rateLimiter(List<String> keys) {
        var limiters = new ConcurrentHashMap<Holder, RRateLimiter>();
        keys.forEach(key -> clients.get(0).getRateLimiter(key).trySetRate(RateType.OVERALL, LIMIT, WINDOW));
        return (node, key) -> limiters.computeIfAbsent(
                        new Holder(key, node), absent -> clients.get(node).getRateLimiter(key))
                .tryAcquire();
    }

    /** Each node may run ahead by its part of the tolerance that Headgate has. */
    private Fleet delaying() {
        var buckets = new ConcurrentHashMap<Holder, BucketProxy>();
        var source = buckets(
                "delaying:", LIMIT, Optimizations.delaying(new DelayParameters(TOLERANCE / NODES, SYNC_INTERVAL)));
        return (node, key) ->
                buckets.computeIfAbsent(new Holder(key, node), source).tryConsume(1);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A sync that fails is made up for by the next.
    private Fleet manuallySynced(int capacity) {
        // Roomy, so that a first fetch holds up no other key's bin.
        var buckets = new ConcurrentHashMap<Holder, BucketProxy>(1 << 14);
        Set<BucketProxy> syncing = ConcurrentHashMap.newKeySet();
        Runnable syncAll = () -> buckets.values().stream()
                .filter(syncing::add)
                .forEach(bucket -> CompletableFuture.runAsync(
                                bucket.getOptimizationController()::syncImmediately, Run.THREADS)
                        .whenComplete((done, failure) -> syncing.remove(bucket)));
        timer.scheduleAtFixedRate(syncAll, 0, SYNC_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        var source = buckets("manual" + capacity + ":", capacity, new ManuallySyncingOptimization());
        return (node, key) -> buckets.computeIfAbsent(new Holder(key, node), holder -> fetched(source.apply(holder)))
                .tryConsume(1);
    }

    /** One caller fetches a bucket's first state. Left to themselves, all callers race to write it. */
    private static BucketProxy fetched(BucketProxy bucket) {
        var unused = bucket.getAvailableTokens();
        return bucket;
    }

    private Function<Holder, BucketProxy> buckets(String prefix, int capacity, Optimization optimization) {
        var configuration = BucketConfiguration.builder()
                .addLimit(limit -> limit.capacity(capacity).refillGreedy(LIMIT, WINDOW))
                .build();
        var managers = clients.stream()
                .map(client -> Bucket4jRedisson.casBasedBuilder(((Redisson) client).getCommandExecutor())
                        .build())
                .toList();
        return holder -> managers.get(holder.node())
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
