package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedisAddressTest {
    @ParameterizedTest
    @CsvSource({
        "redis://host,                  redis://host:6379,     ,    ,      0",
        "host:7000,                     redis://host:7000,     ,    ,      0",
        "REDISS://my_redis:1/3,         rediss://my_redis:1,   ,    ,      3",
        "redis://[::1]/,                redis://[::1]:6379,    ,    ,      0",
        "redis://:pw@host,              redis://host:6379,     ,    pw,    0",
        "redis://pw@host:1,             redis://host:1,        ,    pw,    0",
        "redis://me:a+b%2F:@@host:1,    redis://host:1,        me,  a+b/:@, 0",
    })
    void credentialsAreSetApartFromTheServer(String uri, String server, String user, String password, int database) {
        assertThat(RedisAddress.parse("master", uri, RedisAddress.REDIS_PORT))
                .isEqualTo(new RedisAddress(server, user, password, database))
                .hasToString(server);
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis://me:s3cret word@host", "redis://me:s3cret/x@host", "redis:///s3cret"})
    void aBadUriIsRefusedWithoutBeingQuoted(String uri) {
        assertThatThrownBy(() -> RedisAddress.parse("master", uri, RedisAddress.REDIS_PORT))
                .hasMessageStartingWith("redis.master: expected")
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
    }
}
