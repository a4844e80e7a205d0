package dev.headgate.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.headgate.Headgate;
import dev.headgate.annotations.RateLimit;
import dev.headgate.live.Signature;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class WebFluxTest {
    private final ReactiveWebApplicationContextRunner application = new ReactiveWebApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(HeadgateAutoConfiguration.class))
            .withPropertyValues("headgate.rules[0].name=api", "headgate.rules[0].limit=1", "headgate.rules[0].per=1h");

    @Test
    void directCallsAreLimited() {
        application.run(context -> {
            Headgate headgate = context.getBean(Headgate.class);
            assertThat(headgate.tryAcquire("api").allowed()).isTrue();
            assertThat(headgate.tryAcquire("api").allowed()).isFalse();
        });
    }

    @Test
    void aRuleWithPathsStopsStartUp() {
        assertStops(application.withPropertyValues("headgate.rules[0].paths=/api/*"), "rule 'api'");
    }

    @Test
    void soDoesOneOfTheApplicationsOwnLimiter() {
        Rule rule = Rule.named("own").limit(1).per("1h").paths("/*").build();

        assertStops(application.withBean(Headgate.class, Headgate.builder().rule(rule)::build), "rule 'own'");
    }

    @Test
    void soDoesAnAnnotation() {
        assertStops(application.withBean(Orders.class), "Orders.list()");
    }

    @Test
    void aLiveRuleWithPathsIsReportedAndStopsNothing(@TempDir Path history) {
        var keepingRules = application.withPropertyValues("headgate.history=" + history);
        String rules = "rules: [{name: api, limit: 5}, {name: front, paths: [/*], limit: 1, per: 1h}]";
        keepingRules.run(context -> context.getBean(Headgate.class)
                .operations()
                .governance()
                .publish(new Signature("ann", "for the front end"), 0, rules, 100, null));
        List<String> warnings = new CopyOnWriteArrayList<>();
        Logger log = Logger.getLogger(WebFluxGuard.class.getName());
        log.setFilter(warning -> !warnings.add(warning.getMessage()));

        keepingRules.run(context -> assertThat(
                        context.getBean(Headgate.class).quota("api").remaining())
                .isEqualTo(5));

        log.setFilter(null);
        assertThat(warnings).singleElement(STRING).contains("rule 'front'", "runs on WebFlux");
    }

    private static void assertStops(ReactiveWebApplicationContextRunner application, String place) {
        application.run(context -> assertThat(NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure()))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(place, "runs on WebFlux"));
    }

    @RestController
    static class Orders {
        @GetMapping("/orders")
        @RateLimit(name = "api")
        void list() {}
    }
}
