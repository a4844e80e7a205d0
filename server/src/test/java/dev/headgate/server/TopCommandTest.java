package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.admin.Role;
import dev.headgate.server.service.Service;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopCommandTest {
    private static final String SECRET = "a-viewers-secret";

    @Test
    void itSaysWhenItsFiguresAreNotTheWholeFleets(@TempDir Path directory) throws IOException {
        Path token = Files.writeString(directory.resolve("token"), SECRET);
        try (var redis = RedisServer.start();
                Service service = Servers.start(
                        Headgate.builder().configText("""
                                redis: {master: "%s", namespace: test}
                                rules: [{name: search, limit: 1000, per: 1m, by: [user]}]""".formatted(redis.uri())),
                        null,
                        Access.none().token("vic", Role.VIEWER, SECRET))) {
            Object[] top = {"top", "--url=http://127.0.0.1:" + service.port(), "--token-file=" + token};
            Poll.until("the key is hot", () -> {
                service.headgate().tryAcquire("search", "alice");
                return !service.headgate().operations().overview().hotKeys().isEmpty();
            });
            assertThat(Run.of(top).err()).isEmpty();

            String node =
                    service.headgate().operations().overview().nodes().get(0).id();
            Poll.until(
                    "it has posted",
                    () -> redis.command("HKEYS", "hg1:test:{ops}:pulses").contains(node));
            String pulse =
                    redis.command("HGET", "hg1:test:{ops}:pulses", node).strip().replace(node, "dead");
            redis.command(
                    "HSET",
                    "hg1:test:{ops}:remains",
                    "region:far",
                    (System.currentTimeMillis() - 600_000) + " " + pulse);
            assertThat(Run.of(top).err()).contains("Node dead in", "has stopped reporting");

            redis.kill();
            Run alone = Run.of(top);
            assertThat(alone.out()).contains("alice");
            assertThat(alone.err())
                    .startsWith("Only this node is counted. Redis")
                    .doesNotContain("Exception");
        }
    }
}
