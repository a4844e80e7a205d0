package dev.headgate.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.Headgate;
import dev.headgate.annotations.Priority;
import dev.headgate.annotations.RateLimit;
import dev.headgate.http.Endpoint;
import dev.headgate.http.Phase;
import dev.headgate.http.Visit;
import dev.headgate.live.Signature;
import dev.headgate.rule.ConfigException;
import dev.headgate.time.FakeClock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PriorityOfRequestsTest {
    private final FakeClock clock = new FakeClock();
    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();

    @RateLimit(name = "r", priorityClass = Priority.LOW)
    static final class Shop {
        @RateLimit(name = "r", priorityClass = Priority.CRITICAL)
        public void pay() {}

        public void browse() {}
    }

    private Headgate start(String fields) {
        return Headgate.builder()
                .configText("rules: [{name: r, limit: 100, per: 1s, paths: [/*], " + fields + "}]")
                .dimension("tenant", "header:X-Tenant")
                .metrics(meters)
                .clock(clock)
                .build();
    }

    private static Endpoint endpoint(Headgate headgate, String method) throws NoSuchMethodException {
        return headgate.http().endpoint(method, Shop.class, List.of(), List.of(Shop.class.getMethod(method)));
    }

    private static boolean passes(Headgate headgate, FakeRequest request, Endpoint... reached) {
        Visit visit = headgate.http().begin(request);
        List.of(reached).forEach(visit::reach);
        return visit.decide(Phase.ALL, null) == null;
    }

    private double allowed(String priority) {
        return meters.get("headgate.priority.decisions")
                .tags("priority", priority, "outcome", "allowed")
                .functionCounter()
                .count();
    }

    @Test
    void conditionsGiveTheClassAndAnEndpointsAnnotationGoesBeforeThem() throws NoSuchMethodException {
        try (Headgate headgate = start("priority: {critical: {paths: [/pay]}, low: [{methods: [GET]}]}")) {
            passes(headgate, FakeRequest.get("/pay"));
            passes(headgate, FakeRequest.get("/other"));
            passes(headgate, new FakeRequest("POST", "/other"));
            assertThat(List.of(allowed("critical"), allowed("normal"), allowed("low")))
                    .containsExactly(1.0, 1.0, 1.0);

            passes(headgate, FakeRequest.get("/other"), endpoint(headgate, "pay"));
            passes(headgate, FakeRequest.get("/pay"), endpoint(headgate, "browse"));
            assertThat(List.of(allowed("critical"), allowed("normal"), allowed("low")))
                    .containsExactly(2.0, 1.0, 2.0);
        }
    }

    @Test
    void aClassUnderARuleWithoutPriorityStopsStartUp() {
        try (Headgate headgate = start("mode: enforce")) {
            assertThatThrownBy(() -> endpoint(headgate, "pay"))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("priority: on");
        }
    }

    @Test
    void anOperatorCanSwitchPriorityOffWithoutBreakingAnEndpoint(@TempDir Path history) throws NoSuchMethodException {
        try (Headgate headgate = Headgate.builder()
                .configText("history: " + history + "\nrules: [{name: r, limit: 1, per: 1s, priority: on}]")
                .clock(clock)
                .build()) {
            headgate.operations()
                    .governance()
                    .publish(new Signature("ada", "a test"), 0, "rules: [{name: r, priority: off}]", 100, null);

            Endpoint pay = endpoint(headgate, "pay");

            assertThat(passes(headgate, FakeRequest.get("/"), pay)).isTrue();
            assertThat(passes(headgate, FakeRequest.get("/"), pay)).isFalse();
        }
    }

    @RateLimit(name = "own", limit = 1, per = "1s", priority = @RateLimit.Priorities, priorityClass = Priority.LOW)
    static class Base {}

    @RateLimit(
            name = "own",
            limit = 2,
            per = "1s",
            fairBy = "tenant",
            priority = @RateLimit.Priorities(critical = @RateLimit.When(paths = "/pay")))
    static final class Derived extends Base {}

    @Test
    void anAnnotationThatIsReplacedGivesNoClass() {
        try (Headgate headgate = start("mode: enforce")) {
            Endpoint derived = headgate.http().endpoint("derived", Derived.class, List.of(), List.of());

            passes(headgate, FakeRequest.get("/pay"), derived);

            assertThat(allowed("critical")).isEqualTo(1);
        }
    }

    @Test
    void theTenantIsReadFromTheRequest() {
        try (Headgate headgate = start("fairBy: tenant")) {
            int light = 0;
            for (int i = 0; i < 3_000; i++) {
                passes(headgate, FakeRequest.get("/").with("X-Tenant", "heavy"));
                if (i % 30 == 0 && passes(headgate, FakeRequest.get("/").with("X-Tenant", "light"))) {
                    light++;
                }
                clock.advance(Duration.ofMillis(3));
            }
            assertThat(light).isGreaterThanOrEqualTo(99);
        }
    }
}
