package dev.headgate.spring;

import dev.headgate.Headgate;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.rule.ConfigException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Nothing sees the requests of a WebFlux application, so it must not start with rules that have paths. */
final class WebFluxGuard implements BeanPostProcessor {
    static final String REASON = "this application runs on WebFlux, whose requests Headgate does not limit";
    static final String ADVICE = "call acquireAsync on the Headgate bean, or limit the requests at a gateway";

    private static final System.Logger LOG = System.getLogger(WebFluxGuard.class.getName());

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Headgate headgate && headgate.http() instanceof RequestLimiter limiter) {
            // Live rules may be meant for the fleet's other applications, and must not keep this one from starting.
            LayeredRules book = limiter.engine().book();
            ignored(book.preview(LayeredRules.Layer.LIVE, List.of()).all())
                    .findFirst()
                    .ifPresent(problem -> {
                        // Spring closes no bean that failed to start.
                        headgate.close();
                        throw problem;
                    });
            limiter.engine()
                    .onPublication(rules ->
                            ignored(rules.rules()).forEach(problem -> LOG.log(Level.WARNING, problem.getMessage())));
        }
        return bean;
    }

    private static Stream<ConfigException> ignored(List<ResolvedRule> rules) {
        return rules.stream()
                .filter(rule -> !rule.paths().isEmpty())
                .map(rule -> rule.problem(
                        Field.PATHS, "cannot be enforced, because " + REASON + ". Remove the paths and " + ADVICE));
    }
}
