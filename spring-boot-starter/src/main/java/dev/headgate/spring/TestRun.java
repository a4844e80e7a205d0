package dev.headgate.spring;

import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.core.env.Environment;

/** The bean by which the starter knows that Spring's test framework has made this context. */
record TestRun(SkippingClock clock) {
    /** Whether the test, like a {@code @WebMvcTest}, starts only a part of the application, and none of its stores. */
    static boolean isSlice(Environment environment) {
        return !environment.getProperty(EnableAutoConfiguration.ENABLED_OVERRIDE_PROPERTY, Boolean.class, true);
    }
}
