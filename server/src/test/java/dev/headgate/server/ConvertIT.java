package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.testbed.Child;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.DescriptorStatus;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitServiceGrpc;
import io.envoyproxy.envoy.type.v3.RateLimitUnit;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar holds only a part of Envoy's API. */
class ConvertIT {
    @Test
    void thePackagedJarServesWhatItHasConverted(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("edge.yaml"), Manual.file("envoy.md", "ratelimit.yaml"));
        var own = Envoy.descriptor("tenant=acme");
        own.getLimitBuilder().setRequestsPerUnit(7).setUnit(RateLimitUnit.MINUTE);
        var request = Envoy.request("edge", Envoy.descriptor("generic_key=api", "x-user=ada"), own);

        try (Jar server = Jar.serve(Child.run(Jar.command("convert", file.toString())), directory)) {
            ManagedChannel channel = Grpc.newChannelBuilderForAddress(
                            "127.0.0.1", server.grpcPort(), InsecureChannelCredentials.create())
                    .build();
            try {
                assertThat(RateLimitServiceGrpc.newBlockingStub(channel)
                                .shouldRateLimit(request.build())
                                .getStatusesList())
                        .extracting(DescriptorStatus::getLimitRemaining)
                        .containsExactly(99, 6);
            } finally {
                channel.shutdownNow();
            }
        }
    }
}
