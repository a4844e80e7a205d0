package dev.headgate.server.service;

import dev.headgate.rule.ConfigException;
import io.grpc.Server;
import io.grpc.ServerInterceptors;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The gRPC port: the rate limit service behind the callers, and open beside it health checks and reflection. */
final class GrpcListener {
    /** Each descriptor may repeat a client's header, and Envoy takes 60 KiB of those by default. */
    private static final int MOST_BYTES = Catalog.MOST_ITEMS * 64 * 1024;

    private final HealthStatusManager health = new HealthStatusManager();
    private final Server server;

    GrpcListener(InetSocketAddress address, GrpcAccess access, EnvoyService service, GrpcGuard guard)
            throws IOException {
        server = builder(address, access)
                .directExecutor()
                .maxInboundMessageSize(MOST_BYTES)
                .permitKeepAliveTime(1, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .addService(ServerInterceptors.intercept(service, guard))
                .addService(health.getHealthService())
                .addService(ProtoReflectionServiceV1.newInstance())
                .build()
                .start();
    }

    private static NettyServerBuilder builder(InetSocketAddress address, GrpcAccess access) {
        try {
            return NettyServerBuilder.forAddress(address, access.credentials());
        } catch (IllegalArgumentException e) {
            throw new ConfigException(
                    "gRPC's TLS needs certificates in PEM, and a key in PKCS #8, which openssl pkey writes");
        }
    }

    int port() {
        return server.getPort();
    }

    /** Takes no more calls. */
    void drain() {
        health.enterTerminalState();
        server.shutdown();
    }

    void stop(Duration patience) throws InterruptedException {
        server.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
        server.shutdownNow();
    }
}
