package dev.headgate.benchmarks.decisions;

import dev.headgate.Headgate;
import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.decision.Decision;
import dev.headgate.http.RawRequest;
import dev.headgate.http.Visit;
import dev.headgate.live.Governance;
import dev.headgate.live.Signature;
import dev.headgate.rule.Condition;
import dev.headgate.rule.RuleBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Admissions by Headgate alone, over 1,000 skewed keys, with one thing changed at a time. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields
public class Variants {
    /** What differs from a sliding window by user. */
    public enum Variant {
        PLAIN("sliding window, 2,000,000,000 a minute"),
        LIMIT_100("limit 100, each admission refunded"),
        LIMIT_2_BILLION("limit 2,000,000,000, each admission refunded"),
        SHORT_WINDOW("a window of 10 ms"),
        FIXED_WINDOW("fixed window"),
        TOKEN_BUCKET("token bucket"),
        CONCURRENCY("concurrency, acquired and released"),
        COMPOSITE("a key of two parts"),
        FOLDED("a folded key in upper case"),
        API_KEY("an API key of 40 characters, hashed"),
        LONG_KEY("a key of 8 KB, hashed"),
        RULES_10("HTTP request with headers, 10 rules that do not match"),
        RULES_10000("HTTP request with headers, 10,000 rules that do not match"),
        HOSTS_1000("HTTP request with headers, 1,000 rules on its path for other hosts"),
        PATHS_1000("the same, for other paths"),
        AGENTS_1000("the same, for other user agents"),
        RANGES_1000("the same, for other ranges, which takes finding the client behind its proxy"),
        CONDITIONS_1000("the same, a quarter of each"),
        FORWARDED_IPV4("HTTP request with headers, IPv4 client behind two proxies"),
        FORWARDED_IPV6("HTTP request with headers, IPv6 client behind two proxies"),
        BLOCKED_IPV4("the same IPv4 request, among 10,000 blocked ranges"),
        BLOCKED_IPV6("the same IPv6 request, among 10,000 blocked ranges");

        final String label;

        Variant(String label) {
            this.label = label;
        }
    }

    private static final String RULE = Contender.RULE;
    private static final String PROXY = "10.0.0.1";

    @Param
    public Variant variant;

    private @Nullable Path history;
    private Instance node;
    private Headgate headgate;
    private Predicate<String> admits;
    private String[] cycle;
    private String lastHeader = "";

    @Setup
    public void open() throws IOException {
        Headgate.Builder builder =
                Headgate.builder().trustedProxies("10.0.0.0/8").rule(rule().build());
        int others = variant == Variant.RULES_10 ? 10 : variant == Variant.RULES_10000 ? 10_000 : 0;
        for (int i = 0; i < others; i++) {
            builder.rule(Rate.SCARCE
                    .rule("other-" + i)
                    .paths("/api/things" + i + "/{id}")
                    .build());
        }
        for (int i = 0; i < 1_000 && variant.name().endsWith("_1000"); i++) {
            builder.rule(Rate.SCARCE
                    .rule("other-" + i)
                    .paths("/*")
                    .when(condition(i))
                    .build());
        }
        boolean blocks = variant == Variant.BLOCKED_IPV4 || variant == Variant.BLOCKED_IPV6;
        if (blocks) {
            history = Files.createTempDirectory("headgate-blocks");
            builder.settings(settings -> settings.history(history));
        }
        node = new Instance(false, builder);
        headgate = node.headgate();
        if (blocks) {
            blockRanges();
        }
        cycle = Traffic.skewed(Traffic.distinct(1000, key()), String[]::new);
        admits = switch (variant) {
            case LIMIT_100, LIMIT_2_BILLION, CONCURRENCY -> this::returned;
            case COMPOSITE ->
                key -> headgate.tryAcquire(RULE, List.of("tenant-1", key)).allowed();
            case RULES_10,
                    RULES_10000,
                    HOSTS_1000,
                    PATHS_1000,
                    AGENTS_1000,
                    RANGES_1000,
                    CONDITIONS_1000,
                    FORWARDED_IPV4,
                    FORWARDED_IPV6,
                    BLOCKED_IPV4,
                    BLOCKED_IPV6 -> this::visited;
            default -> key -> headgate.tryAcquire(RULE, key).allowed();
        };
    }

    /** The ranges are scattered around the clients, and hold none of them. */
    private void blockRanges() {
        Set<String> clients = new HashSet<>();
        IntStream.range(0, 1000).forEach(i -> clients.add(Traffic.address(i).replaceFirst("\\d+$", "0/24")));
        List<String> ranges = new Random(1)
                .ints(0, 1 << 24)
                .mapToObj(n -> variant == Variant.BLOCKED_IPV4
                        ? "%d.%d.%d.0/24".formatted(n >> 16, (n >> 8) & 255, n & 255)
                        : "2001:db8:%x:%x::/64".formatted(n >> 12, 8 + (n & 4095)))
                .filter(range -> !clients.contains(range))
                .distinct()
                .limit(10_000)
                .toList();
        for (int from = 0; from < ranges.size(); from += Governance.MOST_RANGES_AT_ONCE) {
            headgate.operations()
                    .governance()
                    .blockRanges(
                            new Signature("benchmark", "a list of abusers"),
                            ranges.subList(from, from + Governance.MOST_RANGES_AT_ONCE),
                            Duration.ofDays(1));
        }
    }

    private RuleBuilder rule() {
        RuleBuilder rule = Rate.AMPLE.rule(RULE, By.USER);
        return switch (variant) {
            case PLAIN, LIMIT_2_BILLION, LONG_KEY -> rule;
            case LIMIT_100 -> rule.limit(100);
            case SHORT_WINDOW -> rule.per("10ms");
            case FIXED_WINDOW, TOKEN_BUCKET, CONCURRENCY -> rule.algorithm(Algorithm.valueOf(variant.name()));
            case COMPOSITE -> rule.by(By.TENANT, By.USER);
            case FOLDED -> rule.fold(true);
            case API_KEY -> rule.by(By.API_KEY);
            case RULES_10, RULES_10000, HOSTS_1000, PATHS_1000, AGENTS_1000, RANGES_1000, CONDITIONS_1000 ->
                rule.by("header:X-User").paths("/api/orders/{id}");
            case FORWARDED_IPV4, FORWARDED_IPV6, BLOCKED_IPV4, BLOCKED_IPV6 ->
                rule.by(By.IP).paths("/api/orders/{id}");
        };
    }

    private Condition condition(int i) {
        int only = List.of(Variant.HOSTS_1000, Variant.PATHS_1000, Variant.RANGES_1000, Variant.AGENTS_1000)
                .indexOf(variant);
        return switch (only < 0 ? i % 4 : only) {
            case 0 -> Condition.any().hosts("shop" + i + ".example.com");
            case 1 -> Condition.any().methods("GET").paths("/api/things" + i + "/**");
            case 2 ->
                Condition.any()
                        .ranges("172." + i / 256 + "." + i % 256 + ".0/24")
                        .authenticated(false);
            default -> Condition.any().header("User-Agent", "bot" + i + "/*");
        };
    }

    private IntFunction<String> key() {
        return switch (variant) {
            case FOLDED -> i -> "USER-" + i;
            case API_KEY -> i -> "k".repeat(28) + Traffic.user(i);
            case LONG_KEY -> i -> "k".repeat(8180) + Traffic.user(i);
            case FORWARDED_IPV4, BLOCKED_IPV4 -> i -> Traffic.address(i) + ", 10.0.0.2";
            case FORWARDED_IPV6, BLOCKED_IPV6 -> i -> "2001:db8:" + i + ":7::1f, 10.0.0.2";
            default -> Traffic::user;
        };
    }

    private boolean returned(String key) {
        Decision decision = headgate.tryAcquire(RULE, key);
        decision.refund();
        return decision.allowed();
    }

    private boolean visited(String header) {
        lastHeader = "";
        Visit visit = headgate.http().begin(new Get(header));
        boolean admitted = visit.decide() == null;
        visit.writeHeaders((name, value) -> lastHeader = value);
        visit.finish(200);
        return admitted && !lastHeader.isEmpty();
    }

    @Benchmark
    public void decide(Traffic traffic) {
        Admitter.expect(true, admits.test(cycle[traffic.next()]));
    }

    @TearDown
    public void close() throws IOException {
        node.close();
        if (history != null) {
            for (String name : List.of("blocks.jsonl", "audit.jsonl", "")) {
                Files.delete(history.resolve(name));
            }
        }
    }

    /** A request from a proxy, in which each header has the same value. */
    private record Get(String value) implements RawRequest {
        @Override
        public String method() {
            return "GET";
        }

        @Override
        public String path() {
            return "/api/orders/17";
        }

        @Override
        public @Nullable String queryString() {
            return null;
        }

        @Override
        public String header(String name) {
            return value;
        }

        @Override
        public List<String> headers(String name) {
            return List.of(value);
        }

        @Override
        public String peer() {
            return PROXY;
        }
    }
}
