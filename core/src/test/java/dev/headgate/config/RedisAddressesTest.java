package dev.headgate.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RedisAddressesTest {
    @Test
    void anAddressWithoutAPortGetsTheUsualOneOfItsKindOfServer() {
        RedisSettings redis = RedisSettings.builder()
                .namespace("shop")
                .sentinels("redis://one", "redis://two:5000")
                .masterName("main")
                .replica("redis://near")
                .build();

        assertThat(redis.sentinels()).containsExactly("redis://one:26379", "redis://two:5000");
        assertThat(redis.replica()).isEqualTo("redis://near:6379");
    }
}
