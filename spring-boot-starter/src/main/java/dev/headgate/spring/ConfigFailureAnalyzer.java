package dev.headgate.spring;

import dev.headgate.rule.ConfigException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows a bad rule or setting as its message alone, in place of a chain of bean failures. */
final class ConfigFailureAnalyzer extends AbstractFailureAnalyzer<ConfigException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, ConfigException cause) {
        return new FailureAnalysis(cause.getMessage(), "Correct this Headgate rule or setting.", cause);
    }
}
