package dev.headgate.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.http.Phase;
import dev.headgate.rule.Condition;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import dev.headgate.time.FakeClock;
import inet.ipaddr.IPAddressString;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the compiled conditions against a matcher that tests every rule with regular expressions and the address library. */
class ConditionsAgreeTest {
    private static final Map<String, List<String>> VALUES = new TreeMap<>(Map.of(
            "paths", List.of("/a", "/a/*", "/a/**", "/b/{id}", "/b/v{n}", "/a.*", "*.css", "/*/x"),
            "methods", List.of("GET", "POST", "HEAD", "DELETE"),
            "hosts", List.of("shop.example", "*.example", "api.*", "*", "a*.e*e"),
            "ranges",
                    List.of(
                            "10.0.0.0/8",
                            "10.1.0.0/16",
                            "10.1.2.3",
                            "0.0.0.0/0",
                            "255.255.255.255",
                            "2001:db8::/32",
                            "2001:db8::1",
                            "::/0"),
            "roles", List.of("admin", "staff"),
            "authenticated", List.of("true", "false"),
            "header:user-agent", List.of("Monitor/*", "*bot*", "curl", "*", "*/1"),
            "header:x-token", List.of("open", "op*"),
            "query:q", List.of("a b", "*", "x*x")));

    @Test
    void theRulesThatApplyAreThoseThatANaiveMatcherFinds() {
        int applied = 0;
        int asked = 0;
        for (long seed = 0; seed < 150; seed++) {
            Random random = new Random(new Random(seed).nextLong());
            List<Rule> rules = IntStream.range(0, 1 + random.nextInt(12))
                    .mapToObj(i -> rule("r" + i, random))
                    .toList();
            var builder = Headgate.builder()
                    .withoutConfig()
                    .metrics(new SimpleMeterRegistry())
                    .clock(new FakeClock());
            rules.forEach(builder::rule);
            try (Headgate headgate = builder.build()) {
                for (int i = 0; i < 60; i++) {
                    FakeRequest request = request(random);
                    List<String> expected = rules.stream()
                            .filter(rule -> applies(rule, request))
                            .map(Rule::name)
                            .toList();

                    assertThat(headgate.http().begin(request).rules(Phase.ALL))
                            .as("seed %d, request %d, of %s", seed, i, rules)
                            .extracting(Rule::name)
                            .containsExactlyInAnyOrderElementsOf(expected);
                    applied += expected.size();
                    asked += rules.size();
                }
            }
        }
        assertThat(applied).isBetween(asked / 5, asked * 4 / 5);
    }

    private static Rule rule(String name, Random random) {
        RuleBuilder rule = Rule.named(name)
                .limit(1)
                .per("1m")
                .by(pick(random, "ip", "user"))
                .paths("/*");
        if (random.nextInt(4) > 0) {
            rule.when(conditions(random));
        }
        return (random.nextBoolean() ? rule.unless(conditions(random)) : rule).build();
    }

    private static Condition[] conditions(Random random) {
        return Stream.generate(() -> {
                    Map<String, List<String>> terms = new TreeMap<>();
                    for (int i = random.nextInt(3); i >= 0; i--) {
                        String term = List.copyOf(VALUES.keySet()).get(random.nextInt(VALUES.size()));
                        terms.put(
                                term,
                                random.ints(
                                                1 + random.nextInt(2),
                                                0,
                                                VALUES.get(term).size())
                                        .mapToObj(VALUES.get(term)::get)
                                        .toList());
                    }
                    return new Condition(terms);
                })
                .limit(1 + random.nextInt(3))
                .toArray(Condition[]::new);
    }

    private static FakeRequest request(Random random) {
        String path = pick(random, "/", "/a", "/a/", "/a/x", "/a.json", "/b/v", "/b/v2", "//b/x", "/a/s.css", "/c");
        var request = new FakeRequest(
                        pick(random, "GET", "HEAD", "post", "PUT"),
                        path + pick(random, "", "?q=a+b", "?q=x", "?r&q=xx", "?q"))
                .from(pick(
                        random,
                        "10.1.2.3",
                        "10.1.2.4",
                        "10.255.255.255",
                        "11.0.0.0",
                        "255.255.255.255",
                        "2001:db8::1",
                        "2001:db8::2",
                        "2001:db9::",
                        "ffff::1"));
        Map.of(
                        "Host",
                        pick(random, "", "shop.example", "SHOP.example.:8080", "api.example", "example", "[::1]:80"),
                        "User-Agent",
                        pick(random, "", "Monitor/1", "monitor/2", "a bot", "curl", "curl/8"),
                        "X-Token",
                        pick(random, "", "open", "opal", "shut"))
                .forEach((name, value) -> {
                    if (!value.isEmpty()) {
                        request.with(name, value);
                    }
                });
        request.user = pick(random, null, "ada");
        request.roles =
                request.user == null ? Set.of() : pick(random, Set.of(), Set.of("admin"), Set.of("admin", "staff"));
        return request;
    }

    private static boolean applies(Rule rule, FakeRequest request) {
        Predicate<Condition> met = condition -> condition.terms().entrySet().stream()
                .allMatch(term -> term.getValue().stream().anyMatch(value -> has(request, term.getKey(), value)));
        return (rule.when().isEmpty() || rule.when().stream().anyMatch(met))
                && rule.unless().stream().noneMatch(met);
    }

    private static boolean has(FakeRequest request, String term, String value) {
        String glob = value.replace(".", "\\.").replace("*", ".*");
        return switch (term) {
            case "paths" ->
                request.path()
                        .replaceAll("/$", "")
                        .matches(
                                value.startsWith("*")
                                        ? glob
                                        : value.replace(".", "\\.")
                                                .replaceAll("/\\*$", "#")
                                                .replace("*", "[^/]*")
                                                .replaceAll("\\{\\w+}", "[^/]+")
                                                .replace("#", "(/.*)?"));
            case "methods" ->
                request.method().equalsIgnoreCase(value)
                        || (value.equals("GET") && request.method().equals("HEAD"));
            case "hosts" ->
                request.header("Host") != null
                        && request.header("Host")
                                .toLowerCase(Locale.ROOT)
                                .replaceAll("\\.?(:\\d+)?$", "")
                                .matches(glob);
            case "ranges" -> new IPAddressString(value).contains(new IPAddressString(request.peer()));
            case "roles" -> request.roles.contains(value);
            case "authenticated" -> (request.user != null) == Boolean.parseBoolean(value);
            case "query:q" ->
                request.queryString() != null
                        && request.queryString()
                                .replaceAll(".*q=?", "")
                                .replace('+', ' ')
                                .matches(glob);
            default ->
                request.headers(term.substring("header:".length())).stream().anyMatch(sent -> sent.matches(glob));
        };
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
