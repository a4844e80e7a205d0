package dev.headgate.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.internal.syntax.PathPattern;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathIndexTest {
    @ParameterizedTest
    @CsvSource({
        "/api/*, /api, true",
        "/api/*, /api/a/b, true",
        "/api/*, /apis, false",
        "/api/*, /API/a, false",
        "/*, '', true",
        "/, /, true",
        "/, /a, false",
        "/users/{id}, /users/7/, true",
        "/users/{id}, /users/, false",
        "/users/{id}, /users/7/orders, false",
        "/api/**, /api, true",
        "/api/**, /api/a/b, true",
        "/login.*, /login.json, true",
        "/login.*, /login, false",
        "/login.*, /login.a/b, false",
        "/api/v{n}/orders, /api/v2/orders, true",
        "/api/v{n}/orders, /api/v/orders, false",
        "/a/*/b, /a/x/b, true",
        "/a/*/b, /a/x/y/b, false",
        "/**/*.css, /a/b.css, true",
        "*.pdf, /a/b.pdf, true",
        "*.pdf, /a.pdf/b, false"
    })
    void patternsMatchAsInServlets(String pattern, String path, boolean matches) {
        assertThat(matches(List.of(rule(pattern)), path, "GET")).hasSize(matches ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({"GET, HEAD, 1", "GET, POST, 0", "HEAD, GET, 0", "OPTIONS, preflight, 1", "POST, preflight, 0"})
    void methodsNarrowARule(String listed, String sent, int matches) {
        assertThat(matches(List.of(rule("/a").toBuilder().methods(listed).build()), "/a", sent))
                .hasSize(matches);
    }

    @ParameterizedTest
    @CsvSource({
        "/a/b?c=/d, /a/b",
        "/a;x=1/b;y, /a/b",
        "//a///b, /a/b",
        "/x/../a/./b, /a/b",
        "/../../a, /a",
        "/x/%2e%2E/a%2Fb, /a/b",
        "/x/..;/a, /a",
        "/caf%C3%A9+1, /café+1",
        "/%2561, /%61",
        "/100%, /100%",
        "'', /"
    })
    void aTargetIsReadAsAContainerWould(String target, String path) {
        assertThat(RequestPaths.normalise(target)).isEqualTo(path);
    }

    @Property(seed = "1", tries = 400)
    void theIndexAgreesWithOneRegularExpressionForEachPattern(
            @ForAll("patterns") List<String> patterns, @ForAll("paths") List<String> paths) {
        List<Rule> rules = patterns.stream().map(PathIndexTest::rule).toList();
        for (String path : paths) {
            String tidy = path.replaceAll("/+", "/").replaceAll("/$", "");

            assertThat(matches(rules, path, "GET"))
                    .containsExactlyInAnyOrderElementsOf(patterns.stream()
                            .filter(pattern -> tidy.matches(regex(pattern)))
                            .toList());
        }
    }

    @Property(seed = "2", tries = 3000)
    void anyTargetBecomesAPathWithoutEmptyOrDotSegments(@ForAll("targets") String target) {
        assertThat(RequestPaths.normalise(target)).startsWith("/").doesNotContainPattern("//|/\\.\\.?(/|$)");
    }

    @Provide
    Arbitrary<List<String>> patterns() {
        Arbitrary<String> segments = Arbitraries.of("a", "b", "a.x", "{}", "a{}", "a*", "*.x")
                .list()
                .ofMaxSize(3)
                .map(parts -> IntStream.range(0, parts.size())
                        .mapToObj(i -> "/" + parts.get(i).replace("{}", "{v" + i + "}"))
                        .reduce("", String::concat));
        Arbitrary<String> pattern = Combinators.combine(segments, Arbitraries.of("", "/*"))
                .as((start, end) -> (start + end).isEmpty() ? "*.x" : start + end);
        return pattern.list().uniqueElements().ofMaxSize(8);
    }

    @Provide
    Arbitrary<List<String>> paths() {
        return text("/a", "/b", "/a.x", "/.x", "/c", "/", "/{v0}", "/*").list().ofSize(10);
    }

    @Provide
    Arbitrary<String> targets() {
        return text("/", ".", "..", "%2e", "%2F", "%", "%zz", "%00", ";", "?", "+", "a", "\\", "é");
    }

    private static Arbitrary<String> text(String... pieces) {
        return Arbitraries.of(pieces).list().ofMaxSize(6).map(parts -> String.join("", parts));
    }

    private static String regex(String pattern) {
        return pattern.equals("*.x")
                ? ".*\\.x"
                : pattern.replace(".", "\\.")
                        .replaceAll("\\{v\\d}", "[^/]+")
                        .replaceAll("/\\*$", "#")
                        .replace("*", "[^/]*")
                        .replace("#", "(/.*)?");
    }

    private static Rule rule(String pattern) {
        return Rule.named(pattern).limit(1).per("1m").paths(pattern).build();
    }

    private static List<String> matches(List<Rule> rules, String path, String method) {
        PathIndex<String> index = new PathIndex<>();
        rules.forEach(rule -> index.add(PathPattern.parse(rule.paths().get(0)), rule.methods(), rule.name()));
        return index.match(path, method, new ArrayList<String>(), (names, match) -> {
            names.addAll(match.values);
            return names;
        });
    }
}
