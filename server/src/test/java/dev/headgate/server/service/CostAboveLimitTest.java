package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.server.Servers;
import dev.headgate.server.Wire;
import dev.headgate.time.FakeClock;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.Code;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CostAboveLimitTest {
    private final Service service = Servers.start(
            Headgate.builder()
                    .configText("rules: [{name: search, limit: 10, per: 1m, by: [user], ban: 1h}]")
                    .clock(new FakeClock()),
            0,
            Access.none());

    @AfterEach
    void stop() {
        service.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'rule': 'search', 'key': 'ada', 'cost': 11}",
                "{'items': [{'rule': 'search', 'key': 'ada', 'cost': 6}, {'rule': 'search', 'key': 'ada', 'cost': 5}]}"
            })
    void theJsonApiRefusesItWithADetailAndNoTimeToRetry(String body) {
        Wire.Answer refusal = Wire.post(service.port(), "/v1/acquire", body);

        assertThat(refusal.status()).isEqualTo(429);
        assertThat(refusal.headers()).doesNotContainKey("Retry-After");
        assertThat(refusal.json().path("detail").asText()).isNotBlank();
        assertThat(refusal.json().path("retryAfterMillis").asLong()).isZero();
        assertThat(service.headgate().tryAcquire("search", "ada", 10).allowed()).isTrue();
    }

    @Test
    void envoyIsToldOverLimitWithNoTimeToRetry() {
        var request = RateLimitRequest.newBuilder().setDomain("edge").setHitsAddend(11);
        request.addDescriptorsBuilder().addEntriesBuilder().setKey("user").setValue("ada");
        ManagedChannel channel = NettyChannelBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), service.grpcPort()))
                .usePlaintext()
                .build();
        try {
            RateLimitResponse refusal =
                    RateLimitServiceGrpc.newBlockingStub(channel).shouldRateLimit(request.build());

            assertThat(refusal.getOverallCode()).isEqualTo(Code.OVER_LIMIT);
            assertThat(refusal.getStatuses(0).getCode()).isEqualTo(Code.OVER_LIMIT);
            assertThat(refusal.getResponseHeadersToAddList())
                    .noneMatch(header -> header.getKey().equalsIgnoreCase("Retry-After"));
        } finally {
            channel.shutdownNow();
        }
        assertThat(service.headgate().tryAcquire("search", "ada", 10).allowed()).isTrue();
    }
}
