package dev.headgate.spring;

import java.util.List;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestExecutionListener;

/** Loaded only by Spring's test framework, which shares one context, and so one limiter, among many tests. */
final class TestHooks implements ContextCustomizerFactory, TestExecutionListener {
    /** A record, because contexts are shared only if their customizers are equal. */
    private record Marker() implements ContextCustomizer {
        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration merged) {
            context.getBeanFactory().registerSingleton("headgateTestRun", new TestRun(new SkippingClock()));
        }
    }

    @Override
    public ContextCustomizer createContextCustomizer(Class<?> test, List<ContextConfigurationAttributes> attributes) {
        return new Marker();
    }

    @Override
    public void beforeTestMethod(TestContext test) {
        reset(test);
    }

    /** For the next class's set-up, and for the next run against the same Redis. */
    @Override
    public void afterTestClass(TestContext test) {
        reset(test);
    }

    private static void reset(TestContext test) {
        if (test.hasApplicationContext()) {
            test.getApplicationContext().getBeanProvider(HeadgateTester.class).ifAvailable(HeadgateTester::reset);
        }
    }
}
