package dev.headgate.server.service;

import io.grpc.Status;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Turns refusals into gRPC statuses. It logs one now and then, since Envoy by default just lets the request through. */
final class GrpcRefusals {
    private static final long QUIET_NANOS = Duration.ofMinutes(1).toNanos();

    private final AtomicLong loggedAt = new AtomicLong(System.nanoTime() - QUIET_NANOS);

    Status report(Refused refused) {
        long last = loggedAt.get();
        long now = System.nanoTime();
        if (now - last >= QUIET_NANOS && loggedAt.compareAndSet(last, now)) {
            System.getLogger(GrpcRefusals.class.getName())
                    .log(
                            Level.WARNING,
                            "Refused a gRPC call; Envoy lets its request through unless failure_mode_deny is set: "
                                    + refused.getMessage());
        }
        Status status = switch (refused.status()) {
            case 401 -> Status.UNAUTHENTICATED;
            case 403 -> Status.PERMISSION_DENIED;
            case 404 -> Status.NOT_FOUND;
            default -> Status.INVALID_ARGUMENT;
        };
        return status.withDescription(refused.getMessage());
    }
}
