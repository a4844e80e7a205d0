package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.health.Health.State;
import dev.headgate.server.Servers;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import dev.headgate.time.FakeClock;
import io.envoyproxy.envoy.extensions.common.ratelimit.v3.RateLimitDescriptor;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Envoy lets a request through once its call's deadline has passed, so a wait must end before that. */
class DeadlineTest {
    private static final String QUEUED = "rules: [{name: search, limit: 1, per: %s, by: [user], queue: 1h}]";
    private static final Duration DEADLINE = Duration.ofSeconds(30);

    private final Resources resources = new Resources();
    private final FakeClock clock = new FakeClock();
    private Headgate limiter;
    private ManagedChannel channel;

    @AfterEach
    void stop() {
        resources.close();
    }

    @Test
    void aCallWhoseTurnComesAfterItsDeadlineIsOverTheLimitAtOnce() {
        serve(Headgate.builder().configText(QUEUED.formatted("1m")).clock(clock));

        assertThat(call("ada", DEADLINE)).isEqualTo("OK");
        assertThat(call("ada", DEADLINE)).isEqualTo("OVER_LIMIT");
    }

    @Test
    void aCallWhoseTurnComesInTimeWaitsForIt() {
        serve(Headgate.builder().configText(QUEUED.formatted("10s")).clock(clock));
        assertThat(call("ada", DEADLINE)).isEqualTo("OK");

        assertThat(callAsTimePasses("ada")).isEqualTo("OK");
    }

    @Test
    void aCallBehindALongLineLeavesItBeforeItsDeadline() {
        serve(Headgate.builder().configText(QUEUED.formatted("10s")).clock(clock));
        for (int i = 0; i < 300; i++) {
            var _ = limiter.acquireAsync("search", "ada", Duration.ofHours(1));
        }

        assertThat(callAsTimePasses("ada")).isEqualTo("OVER_LIMIT");
    }

    @Test
    void aCallDoesNotWaitPastItsDeadlineForASlowMaster() {
        RedisServer redis = resources.add(RedisServer.start());
        DelayProxy path = resources.add(DelayProxy.start(redis.port(), Duration.ZERO));
        serve(Headgate.builder().configText("""
                redis: {master: '%s', namespace: slow, slowCall: 20s}
                rules: [{name: search, limit: 9, per: 1m, by: [user], consistency: exact}]
                """.formatted(path.uri())));
        Poll.until("the node has joined", () -> limiter.health().state() == State.CONNECTED);
        assertThat(call("ada", DEADLINE)).isEqualTo("OK");
        path.setRoundTrip(Duration.ofSeconds(1));

        // A busy machine may be late with one answer. A server that waits for the master is late with all.
        String[] answer = new String[1];
        Poll.until("a call is answered in time", () -> {
            answer[0] = call("user-" + System.nanoTime(), Duration.ofMillis(500));
            return !answer[0].equals("DEADLINE_EXCEEDED");
        });

        assertThat(answer[0]).isEqualTo("OVER_LIMIT");
        assertThat(limiter.health().state()).isEqualTo(State.CONNECTED);
        path.setRoundTrip(Duration.ZERO);
    }

    private void serve(Headgate.Builder builder) {
        Service service = resources.add(Servers.start(builder, 0, Access.none()));
        limiter = service.headgate();
        channel = NettyChannelBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), service.grpcPort()))
                .usePlaintext()
                .build();
        resources.add(channel::shutdownNow);
    }

    /** The limiter's clock runs faster than the caller's, so the answer has ample time to get back. */
    private String callAsTimePasses(String user) {
        CompletableFuture<String> answer = CompletableFuture.supplyAsync(() -> call(user, DEADLINE));
        Poll.until("the call has ended", () -> {
            clock.advance(Duration.ofSeconds(2));
            return answer.isDone();
        });
        return answer.join();
    }

    /** Returns the answer's code, or else the status with which the call failed. */
    private String call(String user, Duration deadline) {
        var request = RateLimitRequest.newBuilder().setDomain("edge");
        request.addDescriptorsBuilder()
                .addEntries(
                        RateLimitDescriptor.Entry.newBuilder().setKey("user").setValue(user));
        try {
            return RateLimitServiceGrpc.newBlockingStub(channel)
                    .withDeadlineAfter(deadline.toMillis(), TimeUnit.MILLISECONDS)
                    .shouldRateLimit(request.build())
                    .getOverallCode()
                    .name();
        } catch (StatusRuntimeException e) {
            return e.getStatus().getCode().name();
        }
    }
}
