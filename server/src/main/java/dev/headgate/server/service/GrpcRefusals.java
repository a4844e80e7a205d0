package dev.headgate.server.service;

import io.grpc.Status;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Tells the operator what Envoy will not: it lets a request through after a refusal, and past an unknown descriptor. */
final class GrpcRefusals {
    private static final long QUIET_NANOS = Duration.ofMinutes(1).toNanos();

    private final AtomicLong refusalLoggedAt = new AtomicLong(System.nanoTime() - QUIET_NANOS);
    private final AtomicLong unknownLoggedAt = new AtomicLong(refusalLoggedAt.get());
    private final Counter unknown;

    GrpcRefusals(MeterRegistry metrics) {
        unknown = Counter.builder("headgate.unknown.descriptors")
                .description("Descriptors from Envoy that selected no rule, and so were answered with OK")
                .register(metrics);
    }

    void passOver(String descriptor) {
        unknown.increment();
        logNowAndThen(unknownLoggedAt, "No rule limits ", descriptor);
    }

    Status report(Refused refused) {
        logNowAndThen(
                refusalLoggedAt,
                "Refused a gRPC call; Envoy lets its request through unless failure_mode_deny is set: ",
                String.valueOf(refused.getMessage()));
        Status status = switch (refused.status()) {
            case 401 -> Status.UNAUTHENTICATED;
            case 403 -> Status.PERMISSION_DENIED;
            default -> Status.INVALID_ARGUMENT;
        };
        return status.withDescription(refused.getMessage());
    }

    private static void logNowAndThen(AtomicLong loggedAt, String start, String cause) {
        long last = loggedAt.get();
        long now = System.nanoTime();
        if (now - last >= QUIET_NANOS && loggedAt.compareAndSet(last, now)) {
            System.getLogger(GrpcRefusals.class.getName()).log(Level.WARNING, start + cause);
        }
    }
}
