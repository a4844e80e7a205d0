package dev.headgate.footprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.config.RedisSettings;
import dev.headgate.health.Health;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Netty has a DNS client of its own, which a name in the hosts file does not exercise. */
class DnsIT {
    @Test
    void theBundledNettyAsksANameServer() throws IOException {
        try (var dns = new NameServer();
                var redis = RedisServer.start();
                var scratch = new Scratch()) {
            LocalResolvers.port = dns.port();
            Path file = scratch.write("redisson.yaml", """
                    addressResolverGroupFactory: !<%s> {}
                    singleServerConfig: { address: "redis://redis.shop.test:%d" }
                    """.formatted(LocalResolvers.class.getName(), redis.port()));
            RedisSettings settings = RedisSettings.builder()
                    .namespace("dns")
                    .redissonConfig(file.toString())
                    .build();

            try (Headgate headgate =
                    Headgate.builder().withoutConfig().redis(settings).build()) {
                Poll.until("it connects", () -> headgate.health().state() == Health.State.CONNECTED);
            }
            assertThat(dns.answers).hasPositiveValue();
        }
    }
}
