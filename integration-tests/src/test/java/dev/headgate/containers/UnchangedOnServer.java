package dev.headgate.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.containers.ee.Accounts;
import dev.headgate.containers.ee.Shop;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.EmbeddedContainer;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.RedisServer;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

/** One application, with and without the adapters and redis-sync. */
@ArquillianTest
class UnchangedOnServer {
    private static final String CONFIG = """
            redis: { master: '%s', namespace: accounts, slowCall: 20s, exactTimeout: 20s }
            rules: [{ name: all, paths: [/*], limit: 100, per: 1m, consistency: exact }]
            """;

    @Test
    void jsonCachesAndValidationAreTheSame() {
        List<Call.Answer> without = answers("plain", new War("plain"));
        assertThat(without).extracting(Call.Answer::status).containsExactly(200, 200, 400, 200, 200);
        assertThat(without.get(0).body()).contains("{\"login\":\"ann\",\"since\":\"2020-01-02\"}");
        assertThat(without.get(1).body()).contains("{\"login\":\"bob\",\"since\":\"2020-01-02\"}");
        assertThat(without.get(3).body()).contains("org.ehcache.jsr107.EhcacheCachingProvider");
        assertThat(without.get(4).body()).contains("x is shorter than 3", "from the server: true");

        try (RedisServer redis = RedisServer.start()) {
            List<Call.Answer> with =
                    answers("limited", new War("limited").withHeadgate().yaml(CONFIG.formatted(redis.uri())));

            assertThat(with).allMatch(answer -> answer.header("RateLimit").startsWith("\"all\";r=9"));
            assertThat(essence(with)).isEqualTo(essence(without));
        }
    }

    private static List<String> essence(List<Call.Answer> answers) {
        return answers.stream()
                .map(answer -> answer.status() + " " + answer.header("Content-Type") + " " + answer.body())
                .toList();
    }

    private static List<Call.Answer> answers(String name, War war) {
        WebArchive archive =
                war.classes(Shop.class, Accounts.class).libraries("ehcache").build();
        EmbeddedContainer.running().deploy(archive);
        try {
            String path = "/" + name + "/api/accounts";
            Call write = Call.of("POST", path);
            return Stream.of(
                            Call.get(path),
                            write.entity("application/json", "{\"login\":\"bob\",\"unknown\":1}"),
                            write.entity("application/json", "{\"login\":\"x\"}"),
                            Call.get(path + "/caches"),
                            Call.get(path + "/validator"))
                    .map(Call::send)
                    .toList();
        } finally {
            EmbeddedContainer.running().undeploy(archive);
        }
    }
}
