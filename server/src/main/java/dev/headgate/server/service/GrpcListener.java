package dev.headgate.server.service;

import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The gRPC port: the rate limit service behind the gate, and open beside it health checks and reflection. */
final class GrpcListener {
    private final HealthStatusManager health = new HealthStatusManager();
    private final Server server;

    GrpcListener(InetSocketAddress address, Supplier<Catalog> catalog, Gate gate) throws IOException {
        server = NettyServerBuilder.forAddress(address)
                .directExecutor()
                .maxInboundMessageSize(Catalog.MOST_BYTES)
                .permitKeepAliveTime(1, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .addService(ServerInterceptors.intercept(new EnvoyService(catalog), new Guard(gate)))
                .addService(health.getHealthService())
                .addService(ProtoReflectionServiceV1.newInstance())
                .build()
                .start();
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

    private record Guard(Gate gate) implements ServerInterceptor {
        @Override
        public <I, O> ServerCall.Listener<I> interceptCall(
                ServerCall<I, O> call, Metadata headers, ServerCallHandler<I, O> next) {
            try {
                gate.check(
                        call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR),
                        name -> headers.get(Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER)));
            } catch (Refused refused) {
                call.close(EnvoyService.statusOf(refused), new Metadata());
                return new ServerCall.Listener<>() {};
            }
            return next.startCall(call, headers);
        }
    }
}
