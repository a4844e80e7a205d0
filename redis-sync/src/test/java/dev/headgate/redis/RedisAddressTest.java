package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisAddressTest {
    @ParameterizedTest
    @CsvSource({
        "redis://host,               redis://host:6379,   ,   ,       0",
        "REDISS://my_redis:1/3,      rediss://my_redis:1, ,   ,       3",
        "redis://[::1]/,             redis://[::1]:6379,  ,   ,       0",
        "redis://:pw@host,           redis://host:6379,   ,   pw,     0",
        "redis://pw@host:1,          redis://host:1,      ,   pw,     0",
        "redis://me:a+b%2F:@@host:1, redis://host:1,      me, a+b/:@, 0",
    })
    void credentialsAreSetApartFromTheServer(String uri, String server, String user, String password, int database) {
        assertThat(RedisAddress.parse(LinkFixture.settings(s -> s.master(uri)).master()))
                .isEqualTo(new RedisAddress(server, user, password, database))
                .hasToString(server);
    }
}
