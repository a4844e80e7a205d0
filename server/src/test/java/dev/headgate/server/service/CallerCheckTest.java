package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.rule.ConfigException;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The peers here are only values: nothing connects. */
class CallerCheckTest {
    @ParameterizedTest
    @CsvSource({
        "0123456789abcdef, 127.0.0.1,   ,                          200",
        ",                 ::1,         ,                          200",
        "0123456789abcdef, 203.0.113.1, ,                          401",
        "0123456789abcdef, 203.0.113.1, Bearer 0123456789abcde,    401",
        "0123456789abcdef, 203.0.113.1, Basic 0123456789abcdef,    401",
        "0123456789abcdef, 203.0.113.1, bearer 0123456789abcdef,   200",
        ",                 203.0.113.1, Bearer 0123456789abcdef,   403"
    })
    void onlyLoopbackAndTheTokenGetIn(String token, String peer, String authorization, int expected) {
        int status = 200;
        try {
            new CallerCheck(token)
                    .check(new InetSocketAddress(peer, 1), name -> name.equals("authorization") ? authorization : null);
        } catch (Refused refused) {
            status = refused.status();
        }
        assertThat(status).isEqualTo(expected);
    }

    @Test
    void aShortTokenStopsStartUp() {
        assertThatThrownBy(() -> new CallerCheck("secret")).isInstanceOf(ConfigException.class);
    }
}
