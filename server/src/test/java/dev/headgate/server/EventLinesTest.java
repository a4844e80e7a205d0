package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.server.service.Service;
import dev.headgate.time.FakeClock;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventLinesTest {
    @Test
    void theKindsThatAreAskedForArePrintedAndAKeyStaysText() {
        var out = new StringWriter();
        Headgate.Builder limiter = Headgate.builder()
                .configText("rules: [{name: plan, limit: 10, per: 1m, ban: 1h, thresholds: [80%]}]")
                .clock(new FakeClock(Instant.parse("2027-01-19T08:15:02Z")))
                .listener(new EventLines(List.of("threshold-reached", "banned"), new PrintWriter(out)));
        try (Service service = Servers.start(limiter, null, Access.none())) {
            for (int i = 0; i < 3; i++) {
                Wire.post(service.port(), "/v1/acquire", "{'rule': 'plan', 'key': 'zoë\\'}', 'cost': 9}");
            }
        }

        assertThat(out.toString().replace('"', '\'').lines())
                .containsExactlyInAnyOrder(
                        "{'event':'threshold-reached','time':'2027-01-19T08:15:02Z','rule':'plan','key':'zo\\u00EB\\'}',"
                                + "'percent':80,'used':9,'limit':10,'periodEnd':'2027-01-19T08:16:02Z'}",
                        "{'event':'banned','time':'2027-01-19T08:15:02Z','rule':'plan','key':'zo\\u00EB\\'}','millis':3600000}");
    }

    @Test
    void aMisspeltKindStopsTheServerFromStarting() {
        Run run = Run.of("serve", "--port=0", "--events=baned");

        assertThat(run.exitCode()).isEqualTo(Failure.INVALID);
        assertThat(run.err()).contains("--events", "banned");
    }
}
