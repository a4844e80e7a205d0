package dev.headgate.server.service;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Quota;
import dev.headgate.internal.engine.Bundle;
import dev.headgate.internal.engine.Patience;
import dev.headgate.internal.http.RemoteCalls;
import io.envoyproxy.envoy.config.core.v3.HeaderValue;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.Code;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.DescriptorStatus;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.RateLimit;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitServiceGrpc;
import io.grpc.BindableService;
import io.grpc.Context;
import io.grpc.Deadline;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Envoy's RateLimitService v3. Never blocks. */
final class EnvoyService implements BindableService {
    private static final Map<Duration, RateLimit.Unit> UNITS = Map.of(
            Duration.ofSeconds(1), RateLimit.Unit.SECOND,
            Duration.ofMinutes(1), RateLimit.Unit.MINUTE,
            Duration.ofHours(1), RateLimit.Unit.HOUR,
            Duration.ofDays(1), RateLimit.Unit.DAY,
            Duration.ofDays(7), RateLimit.Unit.WEEK);

    private static final long RETURN_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Supplier<Catalog> catalog;
    private final GrpcRefusals refusals;

    EnvoyService(Supplier<Catalog> catalog, GrpcRefusals refusals) {
        this.catalog = catalog;
        this.refusals = refusals;
    }

    @Override
    public ServerServiceDefinition bindService() {
        var method = RateLimitServiceGrpc.getShouldRateLimitMethod().toBuilder()
                .setRequestMarshaller(new RawValues())
                .build();
        ServiceDescriptor service = ServiceDescriptor.newBuilder(RateLimitServiceGrpc.SERVICE_NAME)
                .setSchemaDescriptor(RateLimitServiceGrpc.getServiceDescriptor().getSchemaDescriptor())
                .addMethod(method)
                .build();
        return ServerServiceDefinition.builder(service)
                .addMethod(method, ServerCalls.asyncUnaryCall(this::shouldRateLimit))
                .build();
    }

    private void shouldRateLimit(RateLimitRequest request, StreamObserver<RateLimitResponse> observer) {
        Catalog rules = catalog.get();
        Descriptors descriptors;
        try {
            descriptors = new Descriptors(request, rules);
        } catch (Refused refused) {
            observer.onError(refusals.report(refused).asException());
            return;
        }
        Deadline deadline = Context.current().getDeadline();
        CompletableFuture<Decision> decision = descriptors
                .bundle()
                .decide(deadline == null ? Patience.AS_RULED : Patience.endingIn(timeToWait(deadline)));
        if (!decision.isDone()) {
            ((ServerCallStreamObserver<RateLimitResponse>) observer).setOnCancelHandler(() -> decision.cancel(false));
        }
        var unused = decision.thenAccept(decided -> {
                    observer.onNext(response(descriptors, request.getDescriptorsCount(), decided, rules.calls()));
                    observer.onCompleted();
                })
                .exceptionally(failure -> {
                    observer.onError(failure);
                    return null;
                });
    }

    /** Leaves the answer time to get back: past its deadline, Envoy lets the request through. */
    private static Duration timeToWait(Deadline deadline) {
        long left = deadline.timeRemaining(TimeUnit.NANOSECONDS);
        return Duration.ofNanos(left - Math.min(left / 2, RETURN_NANOS));
    }

    /** Every kind of rejection is OVER_LIMIT, since Envoy lets a request through after an error by default. */
    private static RateLimitResponse response(
            Descriptors descriptors, int count, Decision decision, RemoteCalls calls) {
        var response = RateLimitResponse.newBuilder().setOverallCode(decision.allowed() ? Code.OK : Code.OVER_LIMIT);
        for (int i = 0; i < count; i++) {
            response.addStatuses(describe(descriptors.result(i)));
        }
        calls.writeHeaders(
                decision,
                (name, value) -> response.addResponseHeadersToAdd(
                        HeaderValue.newBuilder().setKey(name).setValue(value)));
        return response.build();
    }

    private static DescriptorStatus.Builder describe(Bundle.@Nullable Result status) {
        DescriptorStatus.Builder described = DescriptorStatus.newBuilder();
        if (status == null) {
            return described.setCode(Code.OK);
        }
        described.setCode(status.fits() ? Code.OK : Code.OVER_LIMIT);
        if (!status.sure()) {
            // An absent limit_remaining reads as 0, so the limit that it would refer to is left out too.
            return described;
        }
        Quota quota = status.quota();
        return described
                .setCurrentLimit(RateLimit.newBuilder()
                        .setName(status.rule().name())
                        .setRequestsPerUnit((int) quota.limit())
                        .setUnit(UNITS.getOrDefault(status.rule().per(), RateLimit.Unit.UNKNOWN)))
                .setLimitRemaining((int) quota.remaining())
                .setDurationUntilReset(com.google.protobuf.Duration.newBuilder()
                        .setSeconds(quota.resetAfter().toSeconds())
                        .setNanos(quota.resetAfter().toNanosPart()));
    }
}
