package dev.headgate.internal.rule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Mode;
import dev.headgate.annotations.OnFailure;
import dev.headgate.annotations.RateLimit;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.rule.LayeredRules.Layer;
import dev.headgate.rule.Rule;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayeredRulesTest {
    @RateLimit(name = "login", limit = 5, per = "1m", by = By.USER, ban = "1h")
    interface Login {}

    @RateLimit(name = "login", limit = 6, per = "1m", by = By.USER, ban = "1h")
    interface OtherLogin {}

    @RateLimit(name = "login")
    interface Reference {}

    @RateLimit(
            limit = 5,
            per = "60s",
            by = {By.TENANT, By.USER})
    interface Unnamed {}

    @RateLimit(
            limit = 50,
            per = "1 minute",
            by = {By.TENANT, By.USER},
            count = Count.FAILURES)
    interface UnnamedFailures {}

    @RateLimit(
            name = "all",
            limit = 100,
            per = "1m",
            by = By.USER,
            whenMissing = WhenMissing.SKIP,
            fold = true,
            algorithm = Algorithm.TOKEN_BUCKET,
            burst = 20,
            pace = "10s",
            tolerance = "10%",
            consistency = Consistency.EXACT,
            onFailure = OnFailure.ALLOW,
            costFunction = "bytes",
            count = Count.SUCCESSES,
            queue = "2s",
            ban = "1h",
            fallback = "cached",
            mode = Mode.SHADOW,
            overrides = {@RateLimit.For(key = "ann", limit = 7), @RateLimit.For(plan = "pro", limit = 900)},
            exempt = @RateLimit.Exempt(keys = "root", ranges = "10.0.0.0/8"))
    interface Everything {}

    private final LayeredRules book = new LayeredRules();

    @Test
    void annotationYamlAndBuilderDescribeTheSameRule() {
        Rule built = Rule.named("all")
                .limit(100)
                .per("1m")
                .by(By.USER)
                .whenMissing(WhenMissing.SKIP)
                .fold(true)
                .algorithm(Algorithm.TOKEN_BUCKET)
                .burst(20)
                .pace("10s")
                .tolerance(0.1)
                .consistency(Consistency.EXACT)
                .onFailure(OnFailure.ALLOW)
                .costFunction("bytes")
                .count(Count.SUCCESSES)
                .queue("2s")
                .ban("1h")
                .fallback("cached")
                .mode(Mode.SHADOW)
                .keyLimit("ann", 7)
                .planLimit("pro", 900)
                .exemptKeys("root")
                .exemptRanges("10.0.0.0/8")
                .build();
        assertThat(declare(Everything.class)).isEqualTo(built);
        assertThat(new LayeredRules().replace(Layer.FILE, rules("""
                {name: all, limit: 100, per: 1m, by: user, whenMissing: skip, fold: true, algorithm: token-bucket,
                 burst: 20, pace: 10s, tolerance: 10%, consistency: exact, onFailure: allow, cost: bytes,
                 count: successes, queue: 2s, ban: 1h, fallback: cached, mode: shadow,
                 overrides: {keys: {ann: 7}, plans: {pro: 900}}, exempt: {keys: root, ranges: 10.0.0.0/8}}
                """)).all()).isEqualTo(List.of(built));
    }

    @Test
    void offUndoesAListToo() {
        book.replace(Layer.FILE, rules("{name: site, limit: 20, per: 1m, fairBy: tenant, thresholds: [80%]}"));

        assertThat(book.replace(Layer.LIVE, rules("{name: site, fairBy: off, thresholds: Off}"))
                        .all())
                .isEqualTo(List.of(Rule.named("site").limit(20).per("1m").build()));
    }

    @Test
    void eachLayerOverridesOnlyTheFieldsThatItGives() {
        book.replace(Layer.FILE, rules("{name: login, limit: 20, ban: off}"));
        Rule fromFile = Rule.named("login").limit(20).per("1m").by(By.USER).build();
        assertThat(declare(Login.class)).isEqualTo(fromFile);
        assertThat(book.replace(Layer.LIVE, rules("{name: login, per: 1h}")).all())
                .isEqualTo(List.of(fromFile.toBuilder().per("1h").build()));
        assertThat(book.replace(Layer.LIVE, List.of()).all()).isEqualTo(List.of(fromFile));
    }

    @Test
    void aBrokenLayerChangesNothing() {
        declare(Login.class);
        RuleSet before = book.current();
        assertThatThrownBy(() ->
                        book.replace(Layer.LIVE, rules("{name: fine, limit: 1, per: 1s}, {name: login, pace: 5m}")))
                .hasMessage("f.yaml line 1: rule 'login': pace: 5m must be shorter than per, which is 1m");
        assertThat(book.preview(Layer.LIVE, rules("{name: login, limit: 9}"))
                        .named("login")
                        .limit())
                .isEqualTo(9);
        assertThat(declare(Login.class).limit()).isEqualTo(5);
        assertThat(book.current()).isSameAs(before);
    }

    @Test
    void theSnapshotIsReplacedOnlyByAChange() {
        declare(Login.class);
        RuleSet before = book.current();
        assertThat(book.replace(Layer.FILE, rules("{name: login, per: 60s}"))).isSameAs(before);
        assertThat(book.replace(Layer.FILE, rules("{name: login, per: 61s}"))).isNotSameAs(before);
    }

    @Test
    void rulesOfOneNameMustAgree() {
        declare(Login.class);
        assertThatThrownBy(() -> declare(OtherLogin.class))
                .hasMessageStartingWith(
                        "@RateLimit on OtherLogin: rule 'login': limit: is 6 here, but 5 at @RateLimit on Login");
        assertThat(book.current().named("login").limit()).isEqualTo(5);
    }

    @Test
    void aNameAloneRefersToARuleThatMustExistAndStay() {
        assertThatThrownBy(() -> declare(Reference.class)).hasMessageContaining("nor the builder defines it");
        book.replace(Layer.FILE, rules("{name: login, limit: 3, per: 1s}"));
        assertThat(declare(Reference.class).limit()).isEqualTo(3);
        assertThatThrownBy(() -> book.replace(Layer.FILE, List.of())).hasMessageContaining("@RateLimit on Reference");
    }

    @Test
    void derivedNamesSayWhatIsCountedButNotTheLimit() {
        assertThat(declare(Unnamed.class).name()).isEqualTo("Unnamed:tenant+user:1m");
        assertThat(declare(UnnamedFailures.class).name()).isEqualTo("UnnamedFailures:tenant+user:1m:failures");
        assertThat(book.replace(Layer.FILE, rules("{paths: /login, methods: post, limit: 1, per: 1s, by: ip}"))
                        .all())
                .extracting(Rule::name)
                .contains("POST /login:ip:1s");
    }

    @Test
    void derivedNamesStayValidAndApartForAnyEndpoint() {
        RateLimit annotation = Unnamed.class.getAnnotation(RateLimit.class);
        assertThat(List.of("Bücher", "Bucher", "注文", "顧客", "x".repeat(300) + 1, "x".repeat(300) + 2))
                .map(endpoint -> book.declare(annotation, endpoint).name())
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("[ -~]{1,200}"));
    }

    @Test
    void aRuleThatNothingUsesIsReportedWithTheNameThatWasMeant() {
        book.replace(Layer.FILE, rules("""
                {name: logn, limit: 9}, {name: called, limit: 1, per: 1s}, {name: routed, paths: /*, limit: 1, per: 1s}
                """));
        declare(Login.class);
        book.use("called");
        assertThat(book.unused())
                .singleElement()
                .asString()
                .contains("f.yaml line 1: rule 'logn' limits nothing", "did you mean 'login'?");
    }

    @Test
    void onlyRulesThatReadRequestsGetTheRequestCheck() {
        var strict = new LayeredRules(rule -> {
            throw rule.problem(Field.BY, "is undefined");
        });
        strict.replace(
                Layer.FILE, rules("{name: direct, limit: 1, per: 1s, by: merchant},\n {name: login,\n by: team}"));
        assertThatThrownBy(() -> strict.declare(Login.class.getAnnotation(RateLimit.class), "Login"))
                .hasMessage("f.yaml line 3: rule 'login': by: is undefined");
    }

    private Rule declare(Class<?> type) {
        return book.declare(type.getAnnotation(RateLimit.class), type.getSimpleName());
    }

    private static List<RuleSpec> rules(String items) {
        return ConfigFile.parse("rules: [" + items + " ]", "f.yaml").rules();
    }
}
