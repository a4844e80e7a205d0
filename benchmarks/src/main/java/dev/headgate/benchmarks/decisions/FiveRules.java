package dev.headgate.benchmarks.decisions;

import dev.headgate.Headgate;
import dev.headgate.Limits;
import dev.headgate.annotations.By;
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

    @Param
    public Contender contender;

    @Param
    public Keeping keeping;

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
        admits = contender.isPeer() ? peer() : headgate();
        calls.forEach(call -> Admitter.expect(true, admits.test(call)));
    }

    private Predicate<Call> headgate() {
        Headgate.Builder builder =
                Headgate.builder().rule(Rate.AMPLE.rule("site").build());
        List.of(By.ENDPOINT, By.TENANT, By.USER, By.IP)
                .forEach(by -> builder.rule(Rate.AMPLE.rule(by, by).build()));
        node = contender.start(builder);
        Limits all = node.headgate().limits("site", By.ENDPOINT, By.TENANT, By.USER, By.IP);
        return call ->
                all.tryAcquire(call.endpoint, call.tenant, call.user, call.ip).allowed();
    }

    /** It does less than Headgate: had a later limiter refused, the earlier ones would stay charged. */
    private Predicate<Call> peer() {
        Admitter site = contender.open(Rate.AMPLE, Keeping.MAP);
        Admitter endpoints = contender.open(Rate.AMPLE, keeping);
        Admitter tenants = contender.open(Rate.AMPLE, keeping);
        Admitter users = contender.open(Rate.AMPLE, keeping);
        Admitter addresses = contender.open(Rate.AMPLE, keeping);
        return call -> site.admits("")
                && endpoints.admits(call.endpoint)
                && tenants.admits(call.tenant)
                && users.admits(call.user)
                && addresses.admits(call.ip);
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
