package dev.headgate.server;

import com.google.protobuf.UInt64Value;
import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.server.service.Service;
import dev.headgate.time.Clock;
import io.envoyproxy.envoy.extensions.common.ratelimit.v3.RateLimitDescriptor;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.stream.Stream;

/** A server, and the stub with which Envoy would call it. */
public final class Envoy implements AutoCloseable {
    public final Service service;
    private final ManagedChannel channel;

    public Envoy(String yaml, Clock clock) {
        this(Headgate.builder().configText(yaml).clock(clock));
    }

    public Envoy(Headgate.Builder limiter) {
        service = Servers.start(limiter, 0, Access.none());
        channel = NettyChannelBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), service.grpcPort()))
                .usePlaintext()
                .build();
    }

    /** Each entry is a key, an equals sign and a value. */
    public static RateLimitDescriptor.Builder descriptor(String... entries) {
        var descriptor = RateLimitDescriptor.newBuilder();
        for (String entry : entries) {
            String[] parts = entry.split("=", 2);
            descriptor.addEntriesBuilder().setKey(parts[0]).setValue(parts[1]);
        }
        return descriptor;
    }

    public static RateLimitDescriptor.Builder hits(long hits, String... entries) {
        return descriptor(entries).setHitsAddend(UInt64Value.of(hits));
    }

    public static RateLimitRequest.Builder request(String domain, RateLimitDescriptor.Builder... descriptors) {
        var request = RateLimitRequest.newBuilder().setDomain(domain);
        Stream.of(descriptors).forEach(request::addDescriptors);
        return request;
    }

    public RateLimitResponse call(RateLimitRequest.Builder request) {
        return RateLimitServiceGrpc.newBlockingStub(channel).shouldRateLimit(request.build());
    }

    public boolean passes(String domain, RateLimitDescriptor.Builder... descriptors) {
        return call(request(domain, descriptors)).getOverallCode() == RateLimitResponse.Code.OK;
    }

    @Override
    public void close() {
        channel.shutdownNow();
        service.close();
    }
}
