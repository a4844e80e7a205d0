package dev.headgate.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.Headgate;
import dev.headgate.testbed.MockProvider;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.HttpClientErrorException.TooManyRequests;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient;

class InterceptorTest {
    private final FakeClock clock = new FakeClock();
    private final MockProvider provider = new MockProvider();
    private final Headgate headgate =
            Headgate.builder().clock(clock).configText("""
            rules:
              - {name: rate, limit: 2, per: 1s}
              - {name: streams, limit: 1, algorithm: concurrency}
            """).build();

    @AfterEach
    void stop() {
        provider.close();
        headgate.close();
    }

    private RestClient client(String rule) {
        return RestClient.builder()
                .baseUrl(provider.uri())
                .requestFactory(new SimpleClientHttpRequestFactory())
                .requestInterceptor(new RateLimitInterceptor(headgate.limit(rule), Duration.ZERO))
                .build();
    }

    private static String get(RestClient client, String path) {
        return client.get().uri(path).retrieve().body(String.class);
    }

    @Test
    void a429WithADatePausesAllCalls() {
        RestClient client = client("rate");
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusMinutes(10));
        assertThatThrownBy(() -> client.get()
                        .uri("/busy")
                        .header("X-Retry-After", date)
                        .retrieve()
                        .toBodilessEntity())
                .isInstanceOf(TooManyRequests.class);

        clock.advance(Duration.ofMinutes(8));
        assertThatThrownBy(() -> get(client, "/ok"))
                .isInstanceOfSatisfying(
                        TooManyRequests.class,
                        unsent -> assertThat(unsent.getResponseHeaders().getFirst("Headgate-Rejected-By"))
                                .isEqualTo("rate"));
        assertThat(provider.arrivals()).hasSize(1);

        clock.advance(Duration.ofMinutes(2));
        assertThat(get(client, "/ok")).isEqualTo("ok");
    }

    @Test
    void aPermitIsHeldWhileABodyStreamsAndReleasedHoweverTheCallEnds() {
        RestClient client = client("streams");
        Long during = client.get()
                .uri("/stream")
                .exchange((request, response) -> headgate.quota("streams").remaining());
        assertThat(during).isZero();
        assertThat(get(client, "/stream")).isEqualTo("ok");
        assertThat(get(client, "/ok")).isEqualTo("ok");
        assertThatThrownBy(() -> get(client, "/hang-up")).isInstanceOf(ResourceAccessException.class);
        assertThatThrownBy(() -> get(client, "/busy")).isInstanceOf(TooManyRequests.class);

        clock.advance(Duration.ofSeconds(1));
        assertThat(headgate.quota("streams").remaining()).isEqualTo(1);
    }
}
