package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.decision.Outcome;
import dev.headgate.health.Health;
import dev.headgate.http.RawRequest;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import dev.headgate.live.Signature;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ChangeInFlightTest {
    private static final String CONFIG = """
            redis: {master: '%s', namespace: flight, slowCall: 2s, reportInterval: 200ms}
            rules: [{name: api, paths: [/api], limit: 100, per: 1m, onFailure: allow}]
            """;

    private final Resources resources = new Resources();

    @AfterEach
    void stop() {
        resources.close();
    }

    @Test
    void aRequestThatBeganUnderTheOldRuleDoesNotPutItsOnFailureBack() {
        RedisServer redis = resources.add(RedisServer.start());
        Headgate headgate = resources.add(
                Headgate.builder().configText(CONFIG.formatted(redis.uri())).build());
        Poll.until("the node has joined", () -> headgate.health().state() == Health.State.CONNECTED);
        Visit inFlight = headgate.http().begin(new Get());

        headgate.operations()
                .governance()
                .publish(
                        new Signature("on-call", "fail closed"), 0, "rules: [{name: api, onFailure: deny}]", 100, null);
        Poll.until("the release is in force", () -> headgate.operations().version() == 1);
        status(headgate.http().begin(new Get()));
        status(inFlight);
        redis.kill();
        Poll.until("the outage is noticed", () -> headgate.health().state() == Health.State.DISCONNECTED);

        assertThat(status(headgate.http().begin(new Get()))).isEqualTo(503);
        assertThat(headgate.tryAcquire("api").outcome()).isEqualTo(Outcome.UNAVAILABLE);
    }

    private static int status(Visit visit) {
        Reply reply = visit.decide();
        int status = reply == null ? 200 : reply.status();
        visit.finish(status);
        return status;
    }

    private static final class Get implements RawRequest {
        @Override
        public String method() {
            return "GET";
        }

        @Override
        public String path() {
            return "/api";
        }

        @Override
        public String queryString() {
            return null;
        }

        @Override
        public String header(String name) {
            return null;
        }

        @Override
        public List<String> headers(String name) {
            return List.of();
        }

        @Override
        public String peer() {
            return "192.0.2.1";
        }
    }
}
