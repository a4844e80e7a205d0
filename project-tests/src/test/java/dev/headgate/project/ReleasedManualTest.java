package dev.headgate.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.health.Health;
import dev.headgate.http.RawRequest;
import dev.headgate.http.Reply;
import dev.headgate.live.Signature;
import dev.headgate.rule.Rule;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import dev.headgate.time.FakeClock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the snippets of the released manual, which are kept in released-manual.md. They are run as they stand, except
 * that Redis's address and password are those of a server that the test starts.
 */
class ReleasedManualTest {
    private static final String RULES = """
            dimensions: {tenant: 'header:X-Tenant', plan: 'header:X-Plan'}
            rules:
              - {name: payment-provider, limit: 200, per: 1m, pace: 10s, by: [merchant]}
              - {name: seat, limit: 10, per: 1m, by: [tenant, user]}
              - {name: site, limit: 10, per: 1m}
              - {name: tenant, limit: 1000, per: 1s, by: [tenant]}
              - {name: user, limit: 10, per: 1m, by: [user]}
              - {name: echo, paths: [/echo], limit: 1, per: 1m}
            """;

    /** For each annotated resource, the requests of one client that it admits at once. */
    private static final Map<String, Integer> ADMITTED =
            Map.of("README.md:14", 100, "rules.md:6", 20, "spring.md:15", 100);

    /** For each file with a rule on a path: that path, and the requests of one client that it admits at once. */
    private static final Map<String, Map<String, Integer>> PATHS = Map.of(
            "README.md:53", Map.of("/api/orders", 100),
            "configuration.md:5", Map.of("/api/orders", 1000),
            "gateways.md:17", Map.of("/api/orders", 100, "/login", 5),
            "rules.md:19", Map.of("/api/orders", 100, "/login", 5));

    /** For each snippet of statements, more statements that check what it did. */
    private static final Map<String, String> CHECKS = Map.of(
            "configuration.md:116", """
                try (headgate) {
                    assert headgate.tryAcquire("search", "ada").allowed();
                    assert registry.find("headgate.decisions").tag("rule", "search").meter() != null;
                }""",
            "http.md:159", """
                try (headgate) {
                    assert RateLimitFilter.headgate(servletContext) == headgate;
                    new RateLimitFilter(headgate);
                }""",
            "operations.md:42", "assert servlet instanceof HttpServlet;",
            "rules.md:42", """
                try (Headgate built = Headgate.builder().withoutConfig().clock(new FakeClock()).rule(payments).build()) {
                    assert built.tryAcquire("payment-provider", "m", 34).allowed();
                    assert !built.tryAcquire("payment-provider", "m").allowed();
                }""",
            "rules.md:130", """
                assert headgate.operations().usage("payment-provider", merchantId).used() == 1;""",
            "rules.md:142", """
                assert headgate.operations().usage("payment-provider", merchantId).used() == 0;
                assert headgate.quota("seat", tenantId, userId).remaining() == 9;
                assert headgate.quota("site").remaining() == 9;
                assert headgate.quota("tenant", tenantId).remaining() == 999;
                assert headgate.quota("user", userId).remaining() == 9;""",
            "rules.md:161", "",
            "HttpLimiter.java:20", """
                assert reply == null;
                assert response.getHeader("RateLimit").startsWith("\\"echo\\";r=0");
                assert limiter.begin(view).decide().status() == 429;""");

    private static final String CUSTOMIZER = "spring.md:86";

    private final Resources resources = new Resources();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        resources.close();
    }

    @Test
    void everySnippetIsRun() throws IOException {
        assertThat(yaml()).hasSize(7).extracting(Snippet::place).containsAll(PATHS.keySet());
        assertThat(snippets("java"))
                .extracting(Snippet::place)
                .containsExactlyInAnyOrderElementsOf(Stream.of(ADMITTED.keySet(), CHECKS.keySet(), List.of(CUSTOMIZER))
                        .flatMap(places -> places.stream())
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("yaml")
    void aFileStartsALimiterThatEnforcesItsRules(Snippet snippet) {
        boolean shared = snippet.code().contains("redis://");
        Headgate.Builder builder = Headgate.builder().configText(withOwnRedis(snippet.code()));
        if (snippet.place().equals("rules.md:111")) {
            builder.rule(Rule.named("tenant").limit(1).per("1m").ban("1h").build());
        }
        if (snippet.place().equals("rules.md:19")) {
            // Its overrides are by plan, a dimension that has no default.
            builder.dimension("plan", "header:X-Plan");
        }
        Headgate headgate = resources.add((shared ? builder : builder.clock(new FakeClock())).build());

        if (shared) {
            Poll.until("the node has joined", () -> headgate.health().state() == Health.State.CONNECTED);
        }
        PATHS.getOrDefault(snippet.place(), Map.of())
                .forEach((path, limit) -> assertThat(admitted(
                                () -> headgate.http().begin(new Post(path)).decide()))
                        .as(path)
                        .isBetween(shared ? 1 : limit, shared ? limit * 105 / 100 : limit));
        if (snippet.place().equals("rules.md:111")) {
            assertThat(headgate.tryAcquire("tenant", "acme", 5000).allowed()).isTrue();
            assertThat(headgate.tryAcquire("tenant", "acme").retryAfter().toSeconds())
                    .isBetween(1L, 61L);
        }
    }

    @ParameterizedTest
    @MethodSource("resources")
    void anAnnotatedResourceAnswers429AtItsLimit(Snippet snippet) throws Exception {
        assertThat(snippet.compileAsMembers(folder)).isEmpty();
        Class<?> orders = loader().loadClass("Page$Orders");
        var http = limiter().http();
        var endpoint = http.endpoint("Orders.list", orders, List.of(), List.of(orders.getDeclaredMethod("list")));

        assertThat(admitted(() -> {
                    var visit = http.begin(new Post("/orders"));
                    visit.reach(endpoint);
                    return visit.decide();
                }))
                .isEqualTo(ADMITTED.get(snippet.place()));
    }

    @ParameterizedTest
    @MethodSource("statements")
    void statementsDoWhatTheManualSays(Snippet snippet) throws Exception {
        String code = withOwnRedis(snippet.code()) + CHECKS.get(snippet.place());
        assertThat(new Snippet(snippet.place(), snippet.given(), code).compileAsStatements(folder))
                .isEmpty();

        assertThat(run()).as("what an early return gave").isNull();
    }

    @Test
    void theCustomizerDefinesADimension() throws Exception {
        Snippet bean = snippets("java").stream()
                .filter(snippet -> snippet.place().equals(CUSTOMIZER))
                .findFirst()
                .orElseThrow();
        String use = """
                var builder = Headgate.builder().configText("rules: [{name: a, paths: [/*], limit: 2, per: 1h, by: [plan]}]");
                limits(user -> "plan of " + user).customize(builder);
                try (Headgate built = builder.build()) {
                    assert built.http().begin(view).decide() == null;
                    assert built.quota("a", "plan of ada").remaining() == 1;
                }""";
        assertThat(new Snippet(CUSTOMIZER, bean.given() + bean.code() + "RawRequest view;", use)
                        .compileAsStatements(folder))
                .isEmpty();

        assertThat(run()).isNull();
    }

    @Test
    void theCallsThatOnlyTheProseNamesWork() {
        Headgate headgate = limiter();
        headgate.tryAcquire("user", "ada", 3);

        assertThat(headgate.rules().unused())
                .anyMatch(line -> line.contains("'seat'"))
                .noneMatch(line -> line.contains("'user'"));
        assertThat(headgate.operations().usage("user", "ada").used()).isEqualTo(3);
        headgate.operations().governance().reset(new Signature("on-call", "a complaint"), "user", "ada");
        assertThat(headgate.operations().usage("user", "ada").used()).isZero();
    }

    private interface Attempt {
        Reply decide();
    }

    /** Counts the requests that pass before the first is refused, which must be with 429. */
    private static int admitted(Attempt request) {
        for (int count = 0; count < 2000; count++) {
            Reply reply = request.decide();
            if (reply != null) {
                assertThat(reply.status()).isEqualTo(429);
                assertThat(reply.headers()).containsKey("Retry-After");
                return count;
            }
        }
        throw new AssertionError("No request was refused");
    }

    private Headgate limiter() {
        return resources.add(Headgate.builder()
                .configText(RULES)
                .settings(settings -> settings.history(folder.resolve("history")))
                .clock(new FakeClock())
                .build());
    }

    private String withOwnRedis(String code) {
        if (!code.contains("redis://")) {
            return code;
        }
        RedisServer redis = resources.add(
                code.contains("${REDIS_PASSWORD}") ? RedisServer.start("requirepass sesame") : RedisServer.start());
        return code.replaceAll("redis://[^\\s\"]+", redis.uri()).replace("${REDIS_PASSWORD}", "sesame");
    }

    private ClassLoader loader() throws IOException {
        var loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
        loader.setDefaultAssertionStatus(true);
        return resources.add(loader);
    }

    /** Runs the compiled statements, with a value in each field that they were given. */
    private Object run() throws Exception {
        Headgate headgate = limiter();
        Map<String, Object> values = Map.ofEntries(
                Map.entry("headgate", headgate),
                Map.entry("merchantId", "shop"),
                Map.entry("tenantId", "acme"),
                Map.entry("userId", "ada"),
                Map.entry("secret", "sixteen-characters"),
                Map.entry("registry", new SimpleMeterRegistry()),
                Map.entry("servletContext", holder(ServletContext.class)),
                Map.entry("limiter", headgate.http()),
                Map.entry("view", new Post("/echo")),
                Map.entry("endpoint", headgate.http().endpoint("echo", Object.class, List.of(), List.of())),
                Map.entry("response", holder(HttpServletResponse.class)),
                Map.entry("status", 200));
        Class<?> type = loader().loadClass("Page");
        assertThat(type.desiredAssertionStatus()).isTrue();
        var constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        Object page = constructor.newInstance();
        for (Field field : type.getDeclaredFields()) {
            if (values.containsKey(field.getName())) {
                field.setAccessible(true);
                field.set(page, values.get(field.getName()));
            }
        }
        Method run = type.getDeclaredMethod("run");
        run.setAccessible(true);
        return run.invoke(page);
    }

    /** An object whose getters return what its setters were given under the same name. */
    private static Object holder(Class<?> type) {
        Map<Object, Object> held = new HashMap<>();
        return Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.getName().startsWith("set")
                        ? held.put(arguments[0], arguments[1])
                        : held.get(arguments[0]));
    }

    static List<Snippet> yaml() throws IOException {
        return snippets("yaml");
    }

    static Stream<Snippet> resources() throws IOException {
        return snippets("java").stream().filter(snippet -> ADMITTED.containsKey(snippet.place()));
    }

    static Stream<Snippet> statements() throws IOException {
        return snippets("java").stream().filter(snippet -> CHECKS.containsKey(snippet.place()));
    }

    private static List<Snippet> snippets(String language) throws IOException {
        List<Snippet> snippets = new ArrayList<>();
        try (var file = ReleasedManualTest.class.getResourceAsStream("/project/released-manual.md")) {
            for (String section : new String(file.readAllBytes(), UTF_8).split("(?m)^## ", -1)) {
                String place = section.lines().findFirst().orElseThrow();
                Snippet.in(place, section, language)
                        .forEach(found -> snippets.add(new Snippet(place, found.given(), found.code())));
            }
        }
        return snippets;
    }

    /** A request of the user ada, of the tenant acme. */
    private record Post(String path) implements RawRequest {
        @Override
        public String method() {
            return "POST";
        }

        @Override
        public String queryString() {
            return null;
        }

        @Override
        public String header(String name) {
            return name.equalsIgnoreCase("X-Tenant") ? "acme" : null;
        }

        @Override
        public List<String> headers(String name) {
            return Stream.ofNullable(header(name)).toList();
        }

        @Override
        public String peer() {
            return "192.0.2.1";
        }

        @Override
        public String principal() {
            return "ada";
        }
    }
}
