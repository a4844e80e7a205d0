package dev.headgate.benchmarks.decisions;

import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headgate.Headgate;
import dev.headgate.Limits;
import dev.headgate.annotations.By;
import io.github.bucket4j.Bucket;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** An admission under limits for the site, the endpoint, the tenant, the user and the address. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields
public class FiveRules {
    private record Call(String endpoint, String tenant, String user, String ip) {}

    @Param({"ALONE", "JOINED", "BUCKET4J"})
    public Contender contender;

    @Param({"1", "100000"})
    public int keys;

    private @Nullable Instance node;
    private Predicate<Call> admits;
    private Call[] cycle;

    @Setup
    public void open() {
        List<String> endpoints = Traffic.distinct(20, i -> "GET /things/" + i);
        List<String> tenants = Traffic.distinct(1000, i -> "tenant-" + i);
        List<Call> calls = Traffic.distinct(
                keys, i -> new Call(endpoints.get(i % 20), tenants.get(i % 1000), Traffic.user(i), Traffic.address(i)));
        cycle = Traffic.skewed(calls, Call[]::new);
        admits = contender.isPeer() ? bucket4j() : headgate();
        calls.forEach(call -> Admitter.expect(true, admits.test(call)));
    }

    private Predicate<Call> headgate() {
        Headgate.Builder builder =
                Headgate.builder().rule(Rate.AMPLE.rule("site").build());
        List.of(By.ENDPOINT, By.TENANT, By.USER, By.IP)
                .forEach(by -> builder.rule(Rate.AMPLE.rule(by, by).build()));
        node = new Instance(contender == Contender.JOINED, builder);
        Limits all = node.headgate().limits("site", By.ENDPOINT, By.TENANT, By.USER, By.IP);
        return call ->
                all.tryAcquire(call.endpoint, call.tenant, call.user, call.ip).allowed();
    }

    /** It does less than Headgate: had a later bucket refused, the earlier ones would stay charged. */
    private static Predicate<Call> bucket4j() {
        Bucket site = Contender.buckets(Rate.AMPLE).get("");
        LoadingCache<String, Bucket> endpoints = Contender.buckets(Rate.AMPLE);
        LoadingCache<String, Bucket> tenants = Contender.buckets(Rate.AMPLE);
        LoadingCache<String, Bucket> users = Contender.buckets(Rate.AMPLE);
        LoadingCache<String, Bucket> addresses = Contender.buckets(Rate.AMPLE);
        return call -> site.tryConsume(1)
                && endpoints.get(call.endpoint).tryConsume(1)
                && tenants.get(call.tenant).tryConsume(1)
                && users.get(call.user).tryConsume(1)
                && addresses.get(call.ip).tryConsume(1);
    }

    @Benchmark
    public void decide(Traffic traffic) {
        Admitter.expect(true, admits.test(cycle[traffic.next()]));
    }

    @TearDown
    public void close() {
        if (node != null) {
            node.close();
        }
    }
}
