package dev.headgate.server.service;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Quota;
import dev.headgate.internal.engine.Bundle;
import dev.headgate.internal.engine.Patience;
import dev.headgate.internal.engine.Sightings;
import dev.headgate.internal.http.RemoteCalls;
import dev.headgate.server.request.EnvoyUnits;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Envoy's RateLimitService v3. Never blocks. */
final class EnvoyService implements BindableService {
    private static final long RETURN_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Supplier<Catalog> catalog;
    private final OwnLimits ownLimits;
    private final GrpcRefusals refusals;
    private final Sightings budgets;

    EnvoyService(Supplier<Catalog> catalog, OwnLimits ownLimits, Sightings budgets, GrpcRefusals refusals) {
        this.budgets = budgets;
        this.ownLimits = ownLimits;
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
        ownLimits.declareFor(request);
        Catalog rules = catalog.get();
        Descriptors descriptors;
        try {
            descriptors = new Descriptors(request, rules, budgets, refusals::passOver);
        } catch (Refused refused) {
            observer.onError(refusals.report(refused).asException());
            return;
        }
        Bundle bundle = descriptors.bundle();
        if (bundle == null) {
            answer(observer, statuses(descriptors, request).setOverallCode(Code.OK));
            return;
        }
        Deadline deadline = Context.current().getDeadline();
        CompletableFuture<Decision> decision =
                bundle.decide(deadline == null ? Patience.AS_RULED : Patience.endingIn(timeToWait(deadline)));
        if (!decision.isDone()) {
            ((ServerCallStreamObserver<RateLimitResponse>) observer).setOnCancelHandler(() -> decision.cancel(false));
        }
        var _ = decision.whenComplete((decided, failure) -> {
                    if (failure == null && decided.allowed()) {
                        descriptors.admitted();
                    } else {
                        descriptors.notAdmitted();
                    }
                })
                .thenAccept(decided -> answer(observer, with(decided, statuses(descriptors, request), rules.calls())))
                .exceptionally(failure -> {
                    observer.onError(failure);
                    return null;
                });
    }

    private static void answer(StreamObserver<RateLimitResponse> observer, RateLimitResponse.Builder response) {
        observer.onNext(response.build());
        observer.onCompleted();
    }

    /** Leaves the answer time to get back: past its deadline, Envoy lets the request through. */
    private static Duration timeToWait(Deadline deadline) {
        long left = deadline.timeRemaining(TimeUnit.NANOSECONDS);
        return Duration.ofNanos(left - Math.min(left / 2, RETURN_NANOS));
    }

    /** Every kind of rejection is OVER_LIMIT, since Envoy lets a request through after an error by default. */
    private static RateLimitResponse.Builder with(
            Decision decision, RateLimitResponse.Builder response, RemoteCalls calls) {
        calls.writeHeaders(
                decision,
                (name, value) -> response.addResponseHeadersToAdd(
                        HeaderValue.newBuilder().setKey(name).setValue(value)));
        return response.setOverallCode(decision.allowed() ? Code.OK : Code.OVER_LIMIT);
    }

    private static RateLimitResponse.Builder statuses(Descriptors descriptors, RateLimitRequest request) {
        var response = RateLimitResponse.newBuilder();
        for (int i = 0; i < request.getDescriptorsCount(); i++) {
            response.addStatuses(describe(descriptors.result(i)));
        }
        return response;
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
                        .setUnit(EnvoyUnits.of(status.rule())))
                .setLimitRemaining((int) quota.remaining())
                .setDurationUntilReset(com.google.protobuf.Duration.newBuilder()
                        .setSeconds(quota.resetAfter().toSeconds())
                        .setNanos(quota.resetAfter().toNanosPart()));
    }
}
