package dev.headgate.jaxrs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.Headgate;
import dev.headgate.testbed.MockProvider;
import dev.headgate.testbed.Poll;
import dev.headgate.time.FakeClock;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.Invocation;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("client")
class ClientFilterTest {
    private final FakeClock clock = new FakeClock();
    private final MockProvider provider = new MockProvider();
    private final Client client = ClientBuilder.newClient();
    private final Headgate headgate =
            Headgate.builder().clock(clock).configText("""
            rules:
              - {name: rate, limit: 2, per: 1s, by: [account]}
              - {name: streams, limit: 1, algorithm: concurrency}
            """).build();

    @AfterEach
    void stop() {
        client.close();
        provider.close();
        headgate.close();
    }

    private void limitBy(String rule, Duration timeout) {
        client.register(new RateLimitClientFilter(
                headgate.limit(rule), timeout, request -> request.getHeaderString("X-Account")));
    }

    private Invocation.Builder call(String path, String account) {
        return client.target(provider.uri() + path).request().header("X-Account", account);
    }

    @Test
    void a429PausesItsKeyAndTheFiltersOwnRefusalDoesNot() {
        limitBy("rate", Duration.ZERO);
        Response busy = call("/busy", "a").header("X-Retry-After", "30").get();
        assertThat(busy.getStatus()).isEqualTo(429);
        assertThat(busy.getHeaderString("Headgate-Rejected-By")).isNull();

        clock.advance(Duration.ofMillis(29_500));
        Response unsent = call("/ok", "a").get();
        assertThat(unsent.getStatus()).isEqualTo(429);
        assertThat(unsent.getHeaderString("Headgate-Rejected-By")).isEqualTo("rate");
        assertThat(unsent.getHeaderString("Retry-After")).isEqualTo("1");
        assertThat(provider.arrivals()).hasSize(1);
        assertThat(call("/ok", "b").get(String.class)).isEqualTo("ok");

        clock.advance(Duration.ofMillis(500));
        assertThat(call("/ok", "a").get(String.class)).isEqualTo("ok");
    }

    @Test
    void aCallWaitsThePauseOut() throws Exception {
        limitBy("rate", Duration.ofMinutes(10));
        long start = clock.nanos();
        call("/busy", "a").header("X-Retry-After", "3").get().close();

        var waiting = call("/ok", "a").async().get(String.class);
        Poll.until("the call has been sent", () -> {
            boolean sent = provider.arrivals().size() > 1;
            assertThat(sent && clock.nanos() - start < 3_000_000_000L)
                    .as("sent early")
                    .isFalse();
            clock.advance(Duration.ofMillis(100));
            return sent;
        });
        assertThat(waiting.get()).isEqualTo("ok");
    }

    @Test
    void aPermitIsHeldWhileABodyStreamsAndReleasedAtItsEnd() {
        limitBy("streams", Duration.ZERO);
        try (Response stream = call("/stream", "a").get()) {
            assertThat(stream.getStatus()).isEqualTo(200);
            assertThat(call("/ok", "a").get().getStatus()).isEqualTo(429);
        }
        assertThat(call("/stream", "a").get(String.class)).isEqualTo("ok");
        assertThat(call("/ok", "a").get().getStatus()).as("never closed").isEqualTo(200);

        assertThat(headgate.quota("streams", "a").remaining()).isEqualTo(1);
    }

    @Test
    @Tag("jersey")
    void aCallThatThrowsReleasesItsPermit() {
        limitBy("streams", Duration.ZERO);
        assertThatThrownBy(() -> call("/hang-up", "a").get()).isInstanceOf(ProcessingException.class);
        assertThatThrownBy(() -> call("/hang-up", "a").async().get().get())
                .hasCauseInstanceOf(ProcessingException.class);

        assertThat(headgate.quota("streams", "a").remaining()).isEqualTo(1);
    }
}
