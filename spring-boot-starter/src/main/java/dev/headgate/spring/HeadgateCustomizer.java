package dev.headgate.spring;

import dev.headgate.Headgate;

/** A bean that adds to the application's limiter: dimensions, cost functions, fallbacks, rules or a clock. */
@FunctionalInterface
public interface HeadgateCustomizer {
    /** Called once, in the beans' order, with a builder that already has the application's settings. */
    void customize(Headgate.Builder builder);
}
