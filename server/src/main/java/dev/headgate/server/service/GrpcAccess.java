package dev.headgate.server.service;

import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.syntax.SyntaxException;
import dev.headgate.rule.ConfigException;
import io.grpc.InsecureServerCredentials;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an Envoy that sends no token may reach the gRPC port.
 *
 * @param ranges the addresses that need none
 * @param tls null for plain text
 */
public record GrpcAccess(List<String> ranges, @Nullable Certificates tls) {
    static final GrpcAccess LOOPBACK = new GrpcAccess(List.of(), null);

    /**
     * Files in PEM.
     *
     * @param clientCa who must have signed each caller's certificate; null asks for none
     */
    public record Certificates(
            Path certificate, Path key, @Nullable Path clientCa) {}

    public GrpcAccess {
        try {
            ranges = ranges.stream().map(AddressRanges::check).toList();
        } catch (SyntaxException e) {
            throw new ConfigException("--grpc-from: " + e.getMessage());
        }
    }

    boolean knowsCallersByCertificate() {
        return tls != null && tls.clientCa != null;
    }

    ServerCredentials credentials() {
        if (tls == null) {
            return InsecureServerCredentials.create();
        }
        try {
            var credentials = TlsServerCredentials.newBuilder().keyManager(tls.certificate.toFile(), tls.key.toFile());
            if (tls.clientCa != null) {
                credentials.trustManager(tls.clientCa.toFile()).clientAuth(TlsServerCredentials.ClientAuth.REQUIRE);
            }
            return credentials.build();
        } catch (IOException e) {
            throw new ConfigException("gRPC's TLS: " + e.getMessage());
        }
    }
}
