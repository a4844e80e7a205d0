package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.server.Servers;
import dev.headgate.server.Wire;
import dev.headgate.server.Wire.Answer;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import io.envoyproxy.envoy.extensions.common.ratelimit.v3.RateLimitDescriptor;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.Code;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.DescriptorStatus;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The answers of a server 80 ms from Redis, for users who spent part of 1000 an hour on a node that has left. */
class FleetFiguresTest {
    private static final String CONFIG = """
            redis: {master: '%s', namespace: figures, slowCall: 20s}
            rules: [{name: hourly, limit: 1000, per: 1h, by: [user]}]
            """;
    private static final Resources RESOURCES = new Resources();

    private static DelayProxy path;
    private static Service service;

    @BeforeAll
    static void start() {
        RedisServer redis = RESOURCES.add(RedisServer.start());
        path = RESOURCES.add(DelayProxy.start(redis.port(), Duration.ZERO));
        service = RESOURCES.add(
                Servers.start(Headgate.builder().configText(CONFIG.formatted(path.uri())), 0, Access.none()));
        try (Headgate other = Headgate.builder()
                .configText(CONFIG.formatted(redis.uri()))
                .metrics(new SimpleMeterRegistry())
                .build()) {
            for (String user : List.of("ada", "grace", "edsger")) {
                assertThat(other.tryAcquire("hourly", user, 50).allowed()).isTrue();
            }
            assertThat(other.tryAcquire("hourly", "heavy", 900).allowed()).isTrue();
        }
        path.setRoundTrip(Duration.ofMillis(80));
    }

    @AfterAll
    static void stop() {
        path.setRoundTrip(Duration.ZERO);
        RESOURCES.close();
    }

    private static Answer acquire(String user, int cost) {
        return Wire.post(
                service.port(), "/v1/acquire", "{'rule': 'hourly', 'key': '%s', 'cost': %d}".formatted(user, cost));
    }

    private static <T> T beforeTheMasterAnswers(Supplier<T> call) {
        path.cut();
        try {
            return call.get();
        } finally {
            path.restore();
        }
    }

    @Test
    void theFirstAnswerLeavesOutWhatIsNotKnownAndALaterOneHasTheFleetsFigure() {
        Answer first = beforeTheMasterAnswers(() -> acquire("ada", 1));
        assertThat(first.status()).isEqualTo(200);
        assertThat(first.json().fieldNames())
                .toIterable()
                .containsExactly("allowed", "lease", "leaseMillis", "rule", "limit");
        assertThat(first.headers()).containsKey("RateLimit-Policy").doesNotContainKey("RateLimit");

        List<JsonNode> later = new ArrayList<>();
        Poll.until("an answer has a figure", () -> {
            later.add(0, acquire("ada", 1).json());
            return later.get(0).has("remaining");
        });
        assertThat(later.get(0).get("remaining").asLong()).isEqualTo(949 - later.size());
        assertThat(later.get(0).get("resetMillis").asLong()).isPositive();
    }

    @Test
    void aFirstCallThatHadToWaitForTheMasterHasTheFigure() {
        assertThat(acquire("heavy", 1).json().path("remaining").asLong()).isEqualTo(99);
    }

    @Test
    void envoyIsToldNoLimitUntilWhatRemainsOfItIsKnown() {
        ManagedChannel channel = NettyChannelBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), service.grpcPort()))
                .usePlaintext()
                .build();
        RESOURCES.add(channel::shutdownNow);
        var envoy = RateLimitServiceGrpc.newBlockingStub(channel);
        var request = RateLimitRequest.newBuilder().setDomain("edge");
        request.addDescriptorsBuilder()
                .addEntries(
                        RateLimitDescriptor.Entry.newBuilder().setKey("user").setValue("edsger"));

        assertThat(beforeTheMasterAnswers(() -> envoy.shouldRateLimit(request.build()))
                        .getStatuses(0))
                .isEqualTo(DescriptorStatus.newBuilder().setCode(Code.OK).build());

        List<DescriptorStatus> later = new ArrayList<>();
        Poll.until("a status has a limit", () -> {
            later.add(0, envoy.shouldRateLimit(request.build()).getStatuses(0));
            return later.get(0).hasCurrentLimit();
        });
        assertThat(later.get(0).getLimitRemaining()).isEqualTo(949 - later.size());
    }

    @Test
    void aCostOfZeroGetsTheFleetsFigureAtOnce() {
        Answer answer = acquire("grace", 0);

        assertThat(answer.json().path("remaining").asLong()).isEqualTo(950);
        assertThat(answer.json().path("resetMillis").asLong()).isPositive();
        assertThat(answer.headers().get("RateLimit")).startsWith("\"hourly\";r=950;");
    }
}
