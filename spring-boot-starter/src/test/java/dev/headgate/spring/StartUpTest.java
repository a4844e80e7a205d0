package dev.headgate.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headgate.Headgate;
import dev.headgate.annotations.RateLimit;
import dev.headgate.config.HeaderStyle;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.rule.ConfigException;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

class StartUpTest {
    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        context.close();
    }

    @Test
    void propertiesMeanWhatTheSameTextMeansInAFile() throws IOException {
        String yaml = """
                trusted-proxies: [10.0.0.0/8, "::1"]
                headers: off
                dimensions: {plan: "header:X-Plan"}
                rules:
                  - name: mail
                    limit: 1_000
                    per: 1 minute
                    by: [user, "header:X-Device"]
                    tolerance: 10%
                    overrides:
                      keys: {ann@example.com|a: 5, Ann@example.com|a: 6}
                      plans: {"42": 7, pro: 8}
                    exempt: {ranges: [192.0.2.0/24]}
                """;
        load("application.yaml", "headgate:\n" + yaml.indent(2));

        try (Headgate fromFile = Headgate.builder().configText(yaml).build()) {
            Headgate headgate = start();
            assertThat(headgate.settings()).isEqualTo(fromFile.settings());
            assertThat(headgate.settings().headers()).isEqualTo(HeaderStyle.OFF);
            assertThat(headgate.rules().all())
                    .hasSize(1)
                    .isEqualTo(fromFile.rules().all());
        }
    }

    @Test
    void anEarlierSourceReplacesValuesAndWholeListsAndKeepsTheRest() throws IOException {
        load("application.yaml", """
                headgate:
                  region: ${UNSET_REGION}
                  maxKeys: 5000
                  forwardedHeader: ${UNSET_HEADER:X-Real-IP}
                  trustedProxies: [10.0.0.1, 10.0.0.2]
                """);
        load("application-eu.yaml", "headgate: {region: eu, trusted-proxies: [10.0.0.3]}");
        var variables = Map.<String, Object>of(
                "HEADGATE_MAX_KEYS", "7000",
                "HEADGATE_MAX_BLOCKED_THREADS", "50",
                "HEADGATE_RULES_0_NAME", "env",
                "HEADGATE_RULES_0_LIMIT", "3",
                "HEADGATE_RULES_0_PER", "1m",
                "HEADGATE_SERVICE_HOST", "another program's",
                "HEADGATE_REDIS_PORT_6379_TCP", "another program's");
        context.getEnvironment().getPropertySources().addFirst(new SystemEnvironmentPropertySource("env", variables));

        Headgate headgate = start();

        assertThat(headgate.settings())
                .isEqualTo(ConfigFile.parse(
                                "{region: eu, maxKeys: 7000, maxBlockedThreads: 50, forwardedHeader: X-Real-IP, trustedProxies: [10.0.0.3]}",
                                "expected")
                        .settings());
        assertThat(headgate.quota("env").remaining()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            regoin: eu                                       | did you mean 'region'?
            rules: [{name: a, limit: 1, per: soon}]          | 'soon'
            rules: [{name: a, limit: -1, per: 1m}]           | limit
            redis: {master: 'redis://:s3cret@${UNSET_HOST}'} | UNSET_HOST
            max-keys: 6000                                   | clashes with maxKeys at application.yaml line 2
            """)
    void aBadSettingIsReportedWithItsFileAndLine(String line, String cause) throws IOException {
        load("application.yaml", "headgate:\n  maxKeys: 5000\n  " + line);

        assertThat(failure()).contains("application.yaml line 3", cause).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @CsvSource({"SHARED", "HEADGATE_REDIS_ENABLED"})
    void aVariableSwitchesRedisOff(String variable) throws IOException {
        load("application.yaml", """
                headgate.redis:
                  enabled: ${SHARED:true}
                  master: ${UNSET_URL:}
                  password: ${UNSET_PASSWORD}
                  namespace: shop
                """);
        var variables = new SystemEnvironmentPropertySource("env", Map.of(variable, "false"));
        context.getEnvironment().getPropertySources().addFirst(variables);

        assertThat(start().settings().redis()).isNull();
    }

    @Test
    void aFileServesInPlaceOfProperties() throws IOException {
        load("application.yaml", "headgate.config: " + Files.writeString(folder.resolve("own.yaml"), "region: eu"));

        assertThat(start().settings().region()).isEqualTo("eu");
    }

    @Test
    void aFileBesidePropertiesIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("own.yaml"), "region: eu");
        load("application.yaml", "headgate: {maxKeys: 5000, config: " + file + "}");

        assertThat(failure()).contains("headgate.maxKeys", "own.yaml");
    }

    @Test
    void theManualsPropertiesLoad() throws IOException {
        var block = Pattern.compile("(?s)```yml\\R(.*?)```").matcher(Files.readString(Path.of("../docs/spring.md")));
        assertThat(block.find()).isTrue();
        load("application.yaml", block.group(1));

        assertThat(start().rules().all()).isNotEmpty();
    }

    @Test
    void theStarterCanBeSwitchedOff() throws IOException {
        load("application.yaml", "headgate.enabled: false");
        context.register(HeadgateAutoConfiguration.class);
        context.refresh();

        assertThat(context.getBeansOfType(Headgate.class)).isEmpty();
    }

    @Test
    void theLimiterClosesWithTheContext() {
        var registry = new SimpleMeterRegistry();
        context.getBeanFactory().registerSingleton("registry", registry);
        start();
        assertThat(context.getBean(MeterRegistry.class).getMeters()).isNotEmpty();

        context.close();

        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void anAnnotationOnAServiceStopsStartUp() {
        context.register(Mailer.class);

        assertThat(failure()).contains("Mailer: @RateLimit cannot be enforced here");
    }

    @Test
    void anAnnotationOnAControllersHelperStopsStartUp() {
        context.register(Letters.class, RequestMappingHandlerMapping.class);
        context.registerBean(
                Controllers.class,
                () -> new Controllers(context.getBean(Headgate.class).http(), context.getBeanFactory()));

        assertThat(failure()).contains("Letters.helper(): @RateLimit cannot be enforced here");
    }

    @RateLimit(limit = 1, per = "1m")
    static class Mailer {}

    @RestController
    static class Letters {
        @GetMapping("/letters")
        @RateLimit(limit = 1, per = "1m")
        void list() {}

        @RateLimit(limit = 1, per = "1m")
        void helper() {}
    }

    /** Each file takes precedence over those loaded before it. */
    private void load(String name, String yaml) throws IOException {
        var file = new FileSystemResource(Files.writeString(folder.resolve(name), yaml, UTF_8));
        new YamlPropertySourceLoader()
                .load(name, file)
                .forEach(context.getEnvironment().getPropertySources()::addFirst);
    }

    private Headgate start() {
        context.register(HeadgateAutoConfiguration.class);
        context.refresh();
        return context.getBean(Headgate.class);
    }

    private String failure() {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(catchThrowable(this::start));
        assertThat(cause).isInstanceOf(ConfigException.class);
        return cause.getMessage();
    }
}
