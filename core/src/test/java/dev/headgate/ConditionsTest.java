package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.annotations.Count;
import dev.headgate.annotations.RateLimit;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.window.Digests;
import dev.headgate.rule.Rule;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConditionsTest {
    private static final String ONE = "name: r, limit: 1, per: 1m, ";

    @TempDir
    Path history;

    @Test
    void everythingExceptSomePathsAndAgents() {
        try (var site = new Trial(
                history,
                "{" + ONE
                        + "paths: [/*], unless: [{paths: [/assets/*, /health]}, {headers: {User-Agent: 'Monitor/*'}}]}")) {
            assertThat(statuses(site, "/", "/a", "/assets/x.css", "/health")).containsExactly(200, 429, 200, 200);
            assertThat(site.get("/", "user-agent", "Monitor/2").status()).isEqualTo(200);
            assertThat(site.get("/health").headers()).isEmpty();
        }
    }

    @Test
    void severalMethodsAndPathsShareOneCounter() {
        try (var site = new Trial(
                history, "{limit: 1, per: 1m, when: [{methods: GET, paths: /a}, {methods: [post], paths: [/b]}]}")) {
            assertThat(statuses(site, "/b", "/a", "/b", "/a")).containsExactly(200, 200, 200, 429);
            assertThat(site.send("POST", "/b", 200, null).status()).isEqualTo(429);
            assertThat(site.headgate.rules().unused()).isEmpty();
        }
    }

    @Test
    void unnamedRulesThatDifferOnlyInTheirConditionsCountApart() {
        String rule = "{paths: [/*], per: 1m, limit: %d, when: {authenticated: %s}}";
        try (var site = new Trial(history, rule.formatted(1, "no") + ", " + rule.formatted(2, "yes"))) {
            assertThat(statuses(site, "/", "/")).containsExactly(200, 429);
            assertThat(IntStream.range(0, 3)
                            .map(i -> site.get("/", "user", "ada").status()))
                    .containsExactly(200, 200, 429);
        }
    }

    @RateLimit(
            name = "r",
            limit = 1,
            per = "1m",
            count = Count.FAILURES,
            ban = "1m, 1h",
            resetOnSuccess = true,
            when =
                    @RateLimit.When(
                            paths = "/a/**",
                            authenticated = false,
                            headers = {"A: b", "a: c"},
                            query = "q=*"),
            unless = {@RateLimit.When(ranges = "10.0.0.0/8"), @RateLimit.When(roles = "admin", hosts = "A.example")},
            failureWhen = @RateLimit.Failure(statuses = 302, location = "*error*"),
            reply = @RateLimit.Reply(body = "Wait."))
    private static final class Annotated {}

    @Test
    void anAnnotationSaysWhatYamlSaysAndItsPathsOnlyNarrowIt() {
        Rule annotated = LayeredRules.check(Annotated.class.getAnnotation(RateLimit.class), "Annotated");
        String yaml = """
                rules:
                  - {name: r, limit: 1, per: 1m, count: failures, ban: [1m, 1h], resetOnSuccess: true, reply: {body: Wait.},
                     when: {paths: /a/*, Authenticated: false, headers: {A: [b, c]}, query: {q: '*'}},
                     unless: [{ranges: 10.0.0.0/8}, {hosts: a.example, roles: [admin]}],
                     failureWhen: [{statuses: [302], location: '*error*'}]}
                """;

        assertThat(ResolvedRule.of(ConfigFile.parse(yaml, "f").rules().get(0))).isEqualTo(annotated);
        assertThat(new LayeredRules()
                        .declare(Annotated.class.getAnnotation(RateLimit.class), "Annotated")
                        .paths())
                .isEmpty();
    }

    @Test
    void aLiveChangeSetsAndLiftsConditionsAndKeepsNoSecret() {
        try (var site = new Trial(history, "{" + ONE + "paths: [/*], unless: {headers: {X-Token: sesame}}}")) {
            var governance = site.headgate.operations().governance();
            String hash = Digests.hash("sesame");
            assertThat(governance.rulesInForce().toString()).contains(hash).doesNotContain("sesame");
            assertThatThrownBy(() -> site.publish("{name: r, when: {headers: {X-Token: sesame}}}"))
                    .hasMessageContaining(hash);

            site.publish("{name: r, unless: off, when: {headers: {X-Token: '" + hash + "'}}}");

            assertThat(statuses(site, "/", "/")).containsOnly(200);
            assertThat(IntStream.range(0, 2)
                            .map(i -> site.get("/", "X-Token", "sesame").status()))
                    .containsExactly(200, 429);
            assertThat(governance.audit(0, 9).toString()).doesNotContain("sesame");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            when: {host: a}                    | when: unknown condition 'host'; did you mean 'hosts'?
            when: {hosts: 'https://a.example'} | when: hosts: 'https://a.example' is not a host name
            when: {paths: []}                  | when: paths: is an empty list
            when: {}                           | when: expected one of paths
            unless: [/health]                  | unless: expected one of paths
            unless: {headers: [X-Debug]}       | unless: headers: expected names with their values
            unless: {ranges: [10.1.2.3/8]}     | unless: ranges: '10.1.2.3/8' is ambiguous
            when: {roles: ['ROLE_*']}          | when: roles: 'ROLE_*' is not the name of one role
            when: {authenticated: maybe}       | when: authenticated: unknown value 'maybe'
            failureWhen: {statuses: [40]}      | failureWhen: statuses: '40' is not a status
            failureWhen: {statuses: [401]}     | failureWhen: needs count
            resetOnSuccess: true               | resetOnSuccess: needs count: failures
            ban: [1h, 1m]                      | ban: takes a duration, or up to 10 from the shortest
            reply: {body: {error: slow}}       | reply: expected 'contentType:' and 'body:'
            reply: {contentType: text/html}    | reply: needs a body
            by: ['ip:33/48']                   | by: 'ip:33/48' needs prefix lengths
            """)
    void whatCannotWorkIsRefusedWithItsLine(String field, String cause) {
        String yaml = "rules:\n  - name: r\n    limit: 1\n    per: 1m\n    paths: [/*]\n    " + field;
        assertThatThrownBy(() -> Headgate.builder().configText(yaml).build())
                .hasMessageStartingWith("configText line 6: rule 'r': " + cause);
    }

    @RateLimit(name = "r")
    private static final class Referring {}

    @Test
    void anAnnotationThatNamesARuleTakesNoPathsAway() {
        try (var site = new Trial(history, "{" + ONE + "methods: [GET], when: {paths: [/posts]}}")) {
            site.headgate.http().endpoint("notes", Referring.class, List.of(), List.of());
            assertThat(statuses(site, "/posts", "/posts")).containsExactly(200, 429);
        }
    }

    @Test
    void aShadowRuleWhoseConditionThrowsLetsTheRequestPass() {
        String rule = "{" + ONE + "paths: [/*], when: {authenticated: false}, mode: shadow}";
        try (var site = new Trial(
                history,
                rule,
                builder -> builder.dimension(
                        "user", request -> request.header("absent").strip()))) {
            assertThat(site.get("/").status()).isEqualTo(200);
            assertThat(site.meters
                            .get("headgate.shadow.errors")
                            .functionCounter()
                            .count())
                    .isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"by: ['ip:24/48']", "when: {ranges: [10.0.0.0/8]}", "unless: {ranges: [10.0.0.0/8]}"})
    void whatNeedsAnAddressIsRefusedWhereThereIsNone(String field) {
        try (var site = new Trial(history, "{" + ONE + "paths: [/*], " + field + "}")) {
            assertThatThrownBy(RequestLimiter.of(site.headgate.http())::refuseAddressRules)
                    .hasMessageContaining("does not tell the client's address");
        }
    }

    @Test
    void aReplyTakesThePlaceOfTheBodyOnly() {
        try (var site = new Trial(history, "{" + ONE + "paths: [/*], reply: {body: 'Bitte später.'}}")) {
            site.get("/");
            Trial.Response refused = site.get("/");

            assertThat(refused.status() + " " + refused.body()).isEqualTo("429 Bitte später.");
            assertThat(refused.headers())
                    .containsEntry("Content-Type", "text/plain; charset=utf-8")
                    .containsKeys("Retry-After", "RateLimit", "Cache-Control");
        }
    }

    @Test
    void hostUrlAndATemplateWithinASegmentAreKeys() {
        try (var site = new Trial(history, "{" + ONE + "paths: ['/v{n}/*'], by: [host, url, 'path:n']}")) {
            assertThat(site.get("/v2/a", "Host", "Shop.example:443").status()).isEqualTo(200);
            assertThat(site.get("/v2//a/", "Host", "shop.example.").status()).isEqualTo(429);
            assertThat(site.get("/v2/b", "Host", "shop.example").status()).isEqualTo(200);
            assertThat(site.headgate.quota("r", "shop.example", "/v2/a", "2").remaining())
                    .isZero();
        }
    }

    @Test
    void aNetworkIsOneKey() {
        try (var site = new Trial(history, "{" + ONE + "paths: [/*], by: ['ip:24/48']}")) {
            assertThat(Stream.of(
                                    "203.0.113.7",
                                    "203.0.113.200",
                                    "64:ff9b::cb00:7101",
                                    "203.0.114.7",
                                    "2001:db8:1:2::1",
                                    "2001:db8:1:ffff::1",
                                    "2001:db8:2::1")
                            .map(peer -> {
                                site.peer = peer;
                                return site.get("/").status();
                            }))
                    .containsExactly(200, 429, 429, 200, 200, 429, 200);
            assertThat(site.headgate.operations().usage("r", "203.0.113.9"))
                    .extracting("key", "used")
                    .containsExactly("203.0.113.0/24", 1L);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.1, ada, 1",
        "192.0.2.1, banned, 0",
        "10.9.9.9, ada, 20",
        "10.1.2.3, ada, 30",
        "10.1.2.3, bob, 40",
        "10.1.2.3, banned, 0",
        "10.1.2.4, eve, 50",
        "2001:db8:7::/64, ada, 60",
        "not-an-address, ada, 1"
    })
    void theOverrideThatSaysMostWins(String address, String user, long limit) {
        String keys =
                "{'10.0.0.0/8|*': 20, '*|banned': 0, '10.1.0.0/16|*': 30, '10.0.0.0/8|bob': 40, '10.1.2.4|eve': 50, '2001:db8::/32|*': 60}";
        try (var site = new Trial(history, "{" + ONE + "by: [ip, user], overrides: {keys: " + keys + "}}")) {
            assertThat(site.headgate.quota("r", address, user).limit()).isEqualTo(limit);
        }
    }

    @Test
    void aWildcardStandsForASecretOrAMissingPartToo() {
        try (var site = new Trial(history, "{" + ONE + "paths: [/*], by: [api-key, tenant]}")) {
            site.publish("{name: r, overrides: {keys: {'*|banned': 0}}, exempt: {keys: ['*|own']}}");

            assertThat(site.get("/", "X-API-Key", "k", "tenant", "banned").status())
                    .isEqualTo(429);
            assertThat(site.get("/", "tenant", "banned").status()).isEqualTo(429);
            assertThat(IntStream.range(0, 3)
                            .map(i -> site.get("/", "X-API-Key", "k", "tenant", "own")
                                    .status()))
                    .containsOnly(200);
        }
    }

    private static List<Integer> statuses(Trial site, String... paths) {
        return Stream.of(paths).map(path -> site.get(path).status()).toList();
    }
}
