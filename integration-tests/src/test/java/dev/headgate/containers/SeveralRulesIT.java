package dev.headgate.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.containers.app.TwoLimits;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.Resources;
import dev.headgate.time.FakeClock;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@ArquillianTest
class SeveralRulesIT {
    private static final String TWO_RULES = """
            {name: minute, paths: [/api/plain], limit: 2, per: 1m, by: [ip]},
            {name: hour, paths: [/api/plain], limit: 2, per: 1h}""";

    private final Resources resources = new Resources();

    @AfterEach
    void stop() {
        resources.close();
    }

    @Test
    void jaxRsTellsTheLongestWaitOfTwoSpentRules() {
        resources.add(Sites.deploy("longest", limiter(TWO_RULES), application("longest")));

        assertThat(List.of("/longest/api/annotated", "/longest/api/plain"))
                .allSatisfy(SeveralRulesIT::assertWaitsAnHour);
    }

    @Test
    void jaxRsBehindTheFilterTellsTheLongestWaitOfTwoSpentRules() {
        resources.add(
                Sites.deploy("both", limiter(TWO_RULES), application("both").limitFilter("/*")));

        assertThat(List.of("/both/api/annotated", "/both/api/plain")).allSatisfy(SeveralRulesIT::assertWaitsAnHour);
    }

    @Test
    void theFilterTellsTheLongestWaitOfTwoSpentRules() {
        resources.add(Sites.behindFilter("filtered", limiter(TWO_RULES)));

        assertWaitsAnHour("/filtered/api/plain");
    }

    @Test
    void aThousandRulesOnOnePathFitInTheContainersHeaders() {
        String rules = IntStream.range(0, 1000)
                .mapToObj(i -> "{name: rule-%d, paths: [/api/*], limit: %d, per: 1m}".formatted(i, i == 700 ? 1 : 9))
                .collect(Collectors.joining(","));
        resources.add(Sites.behindFilter("many", limiter(rules)));
        resources.add(Sites.onJaxRs("many-rest", limiter(rules)));

        assertThat(List.of("/many/api/page", "/many-rest/api/page")).allSatisfy(path -> {
            Call.Answer admitted = Call.get(path).send();
            assertThat(admitted.status()).isEqualTo(200);
            assertThat(admitted.header("RateLimit")).startsWith("\"rule-700\";r=0");
            assertThat(admitted.header("RateLimit-Policy"))
                    .hasSizeLessThan(2000)
                    .contains("\"rule-700\"");
            assertThat(Call.get(path).status()).isEqualTo(429);
        });
    }

    private static void assertWaitsAnHour(String path) {
        assertThat(Call.get(path).statuses(2)).containsOnly(200);
        Call.Answer refusal = Call.get(path).send();
        assertThat(refusal.status()).isEqualTo(429);
        assertThat(refusal.header("Retry-After")).as(path).isEqualTo("3600");
    }

    private static War application(String name) {
        return new War(name).rest(TwoLimits.class, true);
    }

    private Headgate limiter(String rules) {
        return resources.add(Headgate.builder()
                .configText("rules: [" + rules + "]")
                .clock(new FakeClock())
                .build());
    }
}
