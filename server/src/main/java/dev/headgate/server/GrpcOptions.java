package dev.headgate.server;

import dev.headgate.server.service.GrpcAccess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of serve that let an Envoy in as it is set up already. */
final class GrpcOptions {
    @Option(
            names = "--grpc-from",
            paramLabel = "RANGE",
            split = ",",
            description = "Addresses and CIDR ranges from which gRPC needs no token.")
    private List<String> ranges = new ArrayList<>();

    @Option(names = "--grpc-cert", paramLabel = "FILE", description = "Serves gRPC over TLS, with this certificate.")
    private @Nullable Path certificate;

    @Option(names = "--grpc-key", paramLabel = "FILE", description = "Its key, in PKCS #8.")
    private @Nullable Path key;

    @Option(
            names = "--grpc-client-ca",
            paramLabel = "FILE",
            description = "Callers of gRPC need a certificate that this one has signed, and then no token.")
    private @Nullable Path clientCa;

    GrpcAccess access() {
        if (certificate != null && key != null) {
            return new GrpcAccess(ranges, new GrpcAccess.Certificates(certificate, key, clientCa));
        }
        if (certificate != null || key != null || clientCa != null) {
            throw new Failure(Failure.INVALID, "TLS needs both --grpc-cert and --grpc-key");
        }
        return new GrpcAccess(ranges, null);
    }

    boolean admitsOthers() {
        return !ranges.isEmpty() || clientCa != null;
    }
}
