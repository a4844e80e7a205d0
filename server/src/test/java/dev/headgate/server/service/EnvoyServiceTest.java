package dev.headgate.server.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.server.Servers;
import dev.headgate.time.FakeClock;
import io.envoyproxy.envoy.extensions.common.ratelimit.v3.RateLimitDescriptor;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.Code;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitServiceGrpc;
import io.grpc.CallOptions;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls as Envoy makes them. It lets a request through if its call fails, so no client may be able to fail one. */
class EnvoyServiceTest {
    private final FakeClock clock = new FakeClock();
    private final Service service =
            Servers.start(Headgate.builder().configText("""
                            rules:
                              - {name: search, limit: 1, per: 1m, by: [user]}
                              - {name: shared, limit: 10, per: 1s, priority: on, fairBy: tenant}
                              - {name: network, limit: 1, per: 1m, by: ['ip:24/48']}
                              - {name: some, limit: 0, per: 1m, by: [ip], when: {ranges: [198.51.100.0/24]}}
                            """).clock(clock), 0, Access.none());
    private final ManagedChannel channel = NettyChannelBuilder.forAddress(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), service.grpcPort()))
            .usePlaintext()
            .build();

    @AfterEach
    void stop() {
        channel.shutdownNow();
        service.close();
    }

    private static byte[] request(String key, String... values) {
        var request = RateLimitRequest.newBuilder().setDomain("edge");
        for (String value : values) {
            request.addDescriptorsBuilder()
                    .addEntries(
                            RateLimitDescriptor.Entry.newBuilder().setKey(key).setValue(value));
        }
        return request.build().toByteArray();
    }

    private Code call(byte[] request, String... forwardedFor) {
        Metadata headers = new Metadata();
        for (String line : forwardedFor) {
            headers.put(Metadata.Key.of("x-forwarded-for", Metadata.ASCII_STRING_MARSHALLER), line);
        }
        var method = RateLimitServiceGrpc.getShouldRateLimitMethod();
        return ClientCalls.blockingUnaryCall(
                        ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers)),
                        method.toBuilder(new Bytes(), method.getResponseMarshaller())
                                .build(),
                        CallOptions.DEFAULT,
                        request)
                .getOverallCode();
    }

    @Test
    void anEnvoyThatNamesThisMachineAsForwarderNeedsNoToken() throws SocketException {
        List<String> own = NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .filter(Inet4Address.class::isInstance)
                .map(InetAddress::getHostAddress)
                .distinct()
                .toList();

        assertThat(own)
                .isNotEmpty()
                .allSatisfy(address ->
                        assertThat(call(request("user", address), address)).isEqualTo(Code.OK));
    }

    @Test
    void aStrangerBehindAProxyNeedsTheTokenWhateverElseTheHeaderSays() {
        assertThat(List.of("127.0.0.1, 203.0.113.1", "127.0.0.1\n203.0.113.1", "203.0.113.1\n127.0.0.1"))
                .allSatisfy(lines -> assertThatThrownBy(
                                () -> call(request("user", "a"), lines.lines().toArray(String[]::new)))
                        .hasMessageStartingWith("UNAUTHENTICATED"));
    }

    @Test
    void anAddressMeetsTheRuleByItsNetworkAndNoneWithConditions() {
        assertThat(call(request("remote_address", "203.0.113.1"))).isEqualTo(Code.OK);
        assertThat(call(request("remote_address", "203.0.113.2"))).isEqualTo(Code.OVER_LIMIT);
    }

    @ParameterizedTest
    @CsvSource({"priority, critical", "tenant, light"})
    void aDescriptorThatNamesItsClassOrItsTenantGetsPastAFlood(String key, String value) throws IOException {
        byte[] usual = request("rule", "shared");
        var named = RateLimitRequest.parseFrom(usual).toBuilder();
        named.getDescriptorsBuilder(0).addEntriesBuilder().setKey(key).setValue(value);
        List<Code> answers = new ArrayList<>();

        for (int second = 0; second < 3; second++) {
            for (int i = 0; i < 15; i++) {
                call(usual);
            }
            clock.advance(Duration.ofMillis(500));
            answers.add(call(named.build().toByteArray()));
            clock.advance(Duration.ofMillis(510));
        }

        assertThat(answers).containsExactly(Code.OVER_LIMIT, Code.OK, Code.OK);
    }

    @Test
    void aValueThatIsNotUtf8IsAKeyLikeAnyOther() {
        byte[] latin1 = new String(request("user", "caf?", "tea"), ISO_8859_1)
                .replace("caf?", "café")
                .getBytes(ISO_8859_1);

        assertThat(call(latin1)).isEqualTo(Code.OK);
        assertThat(call(latin1)).isEqualTo(Code.OVER_LIMIT);
        assertThat(service.headgate().quota("search", "café").remaining()).isZero();
        assertThat(service.headgate().quota("search", "tea").remaining()).isZero();
    }

    @Test
    void theLongestHeadersOfAClientFitInEveryDescriptorAndMoreIsRefused() {
        String header = "x".repeat(60 * 1024);

        assertThat(call(request("user", header + 1, header + 2))).isEqualTo(Code.OK);
        assertThat(call(request("user", header + 1, header + 2))).isEqualTo(Code.OVER_LIMIT);
        assertThatThrownBy(() -> call(request("user", header.repeat(70)))).hasMessageStartingWith("RESOURCE_EXHAUSTED");
    }

    @Test
    void refusalsAndUnknownDescriptorsAreLoggedButNotEachOne() {
        List<String> logged = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger(GrpcRefusals.class.getName());
        logger.setFilter(record -> !logged.add(record.getMessage()));
        try {
            for (int i = 0; i < 20; i++) {
                assertThatThrownBy(() -> call(request("user"))).hasMessageStartingWith("INVALID_ARGUMENT");
                assertThat(call(request("rule", "serch"))).isEqualTo(Code.OK);
            }
        } finally {
            logger.setFilter(null);
        }

        assertThat(logged).hasSizeLessThan(20);
        assertThat(logged.get(0)).contains("failure_mode_deny", "not 0");
        assertThat(logged.get(1)).contains("descriptors[0] in the domain 'edge'", "'serch'", "'search'");
    }

    private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
        @Override
        public InputStream stream(byte[] message) {
            return new ByteArrayInputStream(message);
        }

        @Override
        public byte[] parse(InputStream stream) {
            throw new UnsupportedOperationException("only sent");
        }
    }
}
