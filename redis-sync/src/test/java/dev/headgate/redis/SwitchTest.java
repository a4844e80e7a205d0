package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.Headgate;
import dev.headgate.config.RedisSettings;
import dev.headgate.health.Health.State;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.testbed.RedisServer;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** One configuration for a laptop and for production. */
class SwitchTest extends NodeFixture {
    @Test
    void theManualsFileRunsAloneOrSharedAsItsVariablesSay() {
        RedisServer redis = redis();

        Headgate laptop = fromTheManual(Map.of("REDIS_ENABLED", "false"));
        Headgate besideRedis = fromTheManual(Map.of("REDIS_ENABLED", "false", "REDIS_URL", redis.uri()));
        assertThat(laptop.health().state()).isEqualTo(State.ALONE);
        assertThat(besideRedis.health().state()).isEqualTo(State.ALONE);
        assertThat(redis.command("DBSIZE")).isEqualTo("0");

        await(fromTheManual(Map.of("REDIS_URL", redis.uri())), State.CONNECTED);
    }

    private Headgate fromTheManual(Map<String, String> variables) {
        RedisSettings read = ConfigFile.parse(RedisPage.file("headgate.yaml"), "manual", variables)
                .settings()
                .redis();
        return resources.add(Headgate.builder().withoutConfig().redis(read).build());
    }

    @Test
    void theBuilderNeedsAnAddressOnlyWhileRedisIsEnabled() {
        Headgate node = node(s -> s.master(null).enabled(false));

        assertThat(node.health().state()).isEqualTo(State.ALONE);
        assertThat(admitted(node, "ann", 120)).isEqualTo(100);
        assertThatThrownBy(() -> node(s -> s.master(""))).hasMessageContaining("master: is missing");
    }
}
