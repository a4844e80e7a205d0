package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.server.Envoy;
import dev.headgate.testbed.Child;
import dev.headgate.testbed.Resources;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.Code;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitServiceGrpc;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.io.File;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An Envoy that was set up for envoyproxy/ratelimit sends no token, and names its own address as a forwarder. */
class GrpcAccessTest {
    private final Resources resources = new Resources();

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        resources.close();
    }

    private int start(GrpcAccess access) throws Exception {
        var options = new Service.Options(InetAddress.getLoopbackAddress(), 0, 0, null, Access.none(), access);
        return resources
                .add(Service.start(Headgate.builder().configText("rules: [{name: r, limit: 0, per: 1m}]"), options))
                .grpcPort();
    }

    private Code call(int port, ChannelCredentials credentials, String forwarder) {
        ManagedChannel channel =
                Grpc.newChannelBuilderForAddress("127.0.0.1", port, credentials).build();
        resources.add(channel::shutdownNow);
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("x-forwarded-for", Metadata.ASCII_STRING_MARSHALLER), forwarder);
        return RateLimitServiceGrpc.newBlockingStub(channel)
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                .shouldRateLimit(
                        Envoy.request("edge", Envoy.descriptor("rule=r")).build())
                .getOverallCode();
    }

    /** Returns the certificate, which signs itself. */
    private File identity(String name) {
        String make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=" + name
                + " -addext subjectAltName=IP:127.0.0.1 -keyout \"$0.key\" -out \"$0\"";
        Child.run(List.of("sh", "-c", make, directory.resolve(name).toString()));
        return directory.resolve(name).toFile();
    }

    private static File key(File certificate) {
        return new File(certificate + ".key");
    }

    @Test
    void aListedEnvoyNeedsNoTokenButAStrangerBehindItDoes() throws Exception {
        int port = start(new GrpcAccess(List.of("192.0.2.0/24"), null));
        var plain = InsecureChannelCredentials.create();

        assertThat(call(port, plain, "192.0.2.7")).isEqualTo(Code.OVER_LIMIT);
        for (String stranger : List.of("203.0.113.1", "203.0.113.1, 192.0.2.7", "nonsense")) {
            assertThatThrownBy(() -> call(port, plain, stranger)).hasMessageStartingWith("PERMISSION_DENIED");
        }
    }

    @Test
    void aCallerWithTheRightCertificateNeedsNoTokenAndNoOtherGetsIn() throws Exception {
        File server = identity("server");
        File envoy = identity("envoy");
        File other = identity("other");
        int port = start(new GrpcAccess(
                List.of(),
                new GrpcAccess.Certificates(server.toPath(), key(server).toPath(), envoy.toPath())));
        var tls = TlsChannelCredentials.newBuilder().trustManager(server);

        assertThatThrownBy(() -> call(port, tls.build(), "127.0.0.1")).hasMessageStartingWith("UNAVAILABLE");
        assertThatThrownBy(() -> call(port, tls.keyManager(other, key(other)).build(), "127.0.0.1"))
                .hasMessageStartingWith("UNAVAILABLE");
        assertThat(call(port, tls.keyManager(envoy, key(envoy)).build(), "203.0.113.1"))
                .isEqualTo(Code.OVER_LIMIT);
    }

    @Test
    void aBadRangeOrKeyStopsStartUp() {
        Path server = identity("server").toPath();

        assertThatThrownBy(() -> new GrpcAccess(List.of("10.1.2.3/8"), null)).hasMessageStartingWith("--grpc-from");
        assertThatThrownBy(() -> start(new GrpcAccess(List.of(), new GrpcAccess.Certificates(server, server, null))))
                .hasMessageContaining("PKCS #8");
    }
}
