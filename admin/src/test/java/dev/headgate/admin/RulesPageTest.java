package dev.headgate.admin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.live.Governance;
import dev.headgate.live.Signature;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.time.FakeClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** Changing rules on the page, as an operator in Berlin. */
@ResourceLock(Browser.LOCK)
class RulesPageTest {
    private static final String RULES =
            "rules: [{name: api, limit: 60, per: 1h, by: [user], overrides: {keys: {vip: 5000}}}]";
    private static final Signature BOB = new Signature("bob", "the sale");
    private static final Instant TONIGHT = Instant.parse("2999-01-31T21:00:00Z");

    private static Browser browser;
    private final FakeClock clock = new FakeClock(Instant.now().minus(Duration.ofHours(1)));
    private Site site;
    private Governance governance;

    @BeforeAll
    static void openBrowser() {
        browser = Browser.shared();
    }

    @BeforeEach
    void startSite(@TempDir Path history) {
        site = new Site("history: " + history + "\n" + RULES, clock, (context, headgate) -> {});
        governance = site.headgate.operations().governance();
    }

    @AfterEach
    void stopSite() {
        try {
            assertThat(browser.errors()).isEmpty();
        } finally {
            browser.leave();
            site.close();
        }
    }

    @Test
    void oneCustomersLimitHoldsAtOnceWhileAScheduleOrACanaryGoesOn() {
        publish(1, 100, TONIGHT);
        open(site);
        browser.click(".key-limit");
        browser.type("#limit-key", "auth0|5f7c");
        browser.type("#limit", "100");
        browser.confirm("a new contract");
        browser.awaitText("Version 2", "overrides.keys.auth0|5f7c none → 100");
        assertThat(limitOf("auth0|5f7c")).isEqualTo(100);
        assertThat(limitOf("vip")).isEqualTo(5000);
        assertThat(limitOf("anyone")).isEqualTo(60);
        assertThat(governance.latest().startsAt()).isEqualTo(TONIGHT);

        governance.promote(BOB, 2, 1);
        browser.open(site, "#keys?rule=api&key=acme");
        browser.click("#set-limit");
        browser.type("#limit", "70");
        browser.confirm("a trial");
        Poll.until("the limit holds", () -> limitOf("acme") == 70);
        assertThat(governance.latest().canaryPercent()).isEqualTo(1);
    }

    @Test
    void aSaleIsTypedInLocalTimeAcrossAChangeOfDaylightSaving() {
        open(site);
        browser.type("#rules", "rules: [{name: api, limit: 600}]");
        set("#starts-at", "2099-03-29T02:30");
        browser.click("#diff");
        browser.awaitText("There is no 2099-03-29 at 02:30 in your time zone");

        set("#starts-at", "2099-03-28T22:00");
        set("#ends-at", "2099-03-29T06:00");
        browser.click("#diff");
        browser.click("#publish");
        browser.awaitText("GMT+1", "GMT+2");
        browser.confirm("the spring sale");
        browser.awaitText("Version 1", "ends Mar 29, 2099");
        assertThat(governance.latest().startsAt()).isEqualTo("2099-03-28T21:00:00Z");
        assertThat(governance.latest().endsAt()).isEqualTo("2099-03-29T04:00:00Z");
        browser.screenshot("sale");
    }

    @Test
    void anEditKeepsAStartInTheSecondOfTheTwoHoursThatRepeatInAutumn() {
        Instant start = Instant.parse("2099-10-25T01:30:15Z");
        publish(1, 100, start);
        open(site);
        assertThat(value("#starts-at")).isEqualTo("2099-10-25T02:30");
        browser.type("#rules", "rules: [{name: api, limit: 2}]");
        browser.click("#diff");
        browser.click("#publish");
        browser.confirm("a little more");
        browser.awaitText("Version 2");
        assertThat(governance.latest().startsAt()).isEqualTo(start);
    }

    @Test
    void aStartThatHasPassedLeavesTheFormAndAnEndedSaleLeavesTheEditor() {
        Instant now = Instant.ofEpochMilli(clock.epochMillis());
        governance.publish(BOB, 0, "rules: [{name: api, limit: 1}]", 100, now.plusSeconds(60), now.plusSeconds(120));
        clock.advance(Duration.ofMinutes(3));
        browser.open(site, "#token=" + Site.EDITOR);
        browser.awaitText("Version 1", "has ended");
        browser.click("nav a[href='#rules']");
        awaitEditor();
        browser.awaitText("ended ");
        assertThat(value("#rules") + value("#starts-at") + value("#ends-at")).isEqualTo("rules: []\n");

        browser.type("#rules", "# mine");
        set("#starts-at", "2020-01-01T00:00");
        browser.driver.navigate().refresh();
        browser.awaitText("Version 1");
        assertThat(value("#rules") + value("#starts-at")).isEqualTo("# mine");
    }

    @Test
    void theHistoryTellsWhatHappenedInLocalTimeAndGoesBackToVersionZero() {
        publish(30, 100, null);
        publish(1, 100, TONIGHT);
        open(site);
        browser.click("#roll-back");
        browser.confirm("called off");
        browser.awaitText("Version 3", "cancelled", "cancels version 2, which was to start at Jan 31, 2999, 10:00");
        browser.click("#version-1 summary");
        browser.click("#version-3 summary");
        browser.awaitText("limit 60 30", "The rules in force stayed the same");
        assertThat(browser.text()).doesNotContain("1 → 30", ":00Z");
        browser.screenshot("history");

        publish(2, 100, TONIGHT);
        browser.awaitText("Version 4");
        browser.click("#go-back-0");
        browser.awaitText("limit 30 60", "This cancels version 4");
        browser.confirm("start afresh");
        browser.awaitText("back to version 0; cancels version 4");
        browser.click("nav a[href='#audit']");
        browser.awaitText("start afresh", "scheduled from Jan 31, 2999, 10:00");
        assertThat(browser.text()).doesNotContain(":00Z");
    }

    @Test
    void aBadNumberTakesTheEditorToItsLine() {
        open(site);
        String customers = IntStream.range(5, 70)
                .mapToObj(line -> "        c" + line + (line == 35 ? ": 1O0\n" : ": 100\n"))
                .collect(joining());
        set("#rules", "rules:\n  - name: api\n    overrides:\n      keys:\n" + customers);
        browser.click("#diff");
        browser.awaitText("live rules line 35");
        assertThat(selection()).isEqualTo("        c35: 1O0");
        Poll.until("the numbers have scrolled along, and 35 is in view", () -> (Boolean) browser.script("""
                const [gutter, text] = document.querySelector('.numbered').children;
                const top = 34 * 20 - text.scrollTop;
                return gutter.scrollTop === text.scrollTop && top > 0 && top < text.clientHeight - 20
                    && gutter.textContent.split('\\n')[34] === '35';
                """));
        browser.screenshot("bad-line");
    }

    @Test
    void overrideAddsARuleInTheTextsOwnStyleOrFindsIt() {
        open(site);
        browser.type("#rules", "rules: [{name: other, limit: 1}]");
        browser.click(".override");
        Poll.until(
                "it is added",
                () -> value("#rules").equals("rules: [{name: other, limit: 1}, {name: api, limit: 60}]"));

        String quoted = "rules:\n- name: other\n- name: \"api\"";
        set("#rules", quoted);
        browser.click(".override");
        Poll.until("it is found", () -> selection().equals("- name: \"api\""));
        assertThat(value("#rules")).isEqualTo(quoted);
    }

    @Test
    void aDraftOutlastsAReloadButReachesNobodyElse() {
        open(site);
        browser.type("#rules", "# erin's plan");
        browser.type("#percent", "10");
        browser.driver.navigate().refresh();
        awaitEditor();
        assertThat(value("#rules") + value("#percent")).isEqualTo("# erin's plan10");

        browser.click("#sign-out");
        assertThat(browser.script("return sessionStorage.length")).isEqualTo(0L);
        open(site);
        assertThat(value("#rules")).isEqualTo("rules: []\n");

        browser.type("#rules", "# erin's plan");
        browser.open(site, "#token=" + Site.VIEWER);
        browser.awaitText("victor");
        browser.click("nav a[href='#rules']");
        Poll.until("the draft is gone", () -> "rules: []\n".equals(value("#rules")));
    }

    @Test
    void aNodeThatRefusesAReleaseIsNamedAndAChangeUnderWayOffersNoCancel() {
        try (var redis = RedisServer.start()) {
            String shared = "redis: {master: '" + redis.uri() + "', namespace: page, slowCall: 5s}\n";
            try (var here = new Site(shared + RULES);
                    var there = new Site(shared + "region: lisbon\n"
                            + RULES.replace("60,", "60, algorithm: token-bucket, burst: 9,"))) {
                Poll.until(
                        "both have posted",
                        () -> here.headgate.operations().overview().nodes().size() == 2);
                open(here);
                browser.type("#rules", "rules: [{name: api, algorithm: fixed-window}]");
                browser.click("#diff");
                browser.click("#publish");
                browser.type("#reason", "simpler");
                redis.freeze();
                try {
                    browser.click("#confirm");
                    new Actions(browser.driver)
                            .sendKeys(Keys.ESCAPE, Keys.ESCAPE)
                            .perform();
                    Poll.until("the dialog stays", () -> browser.count("dialog[open] #cancel:disabled") == 1);
                } finally {
                    redis.thaw();
                }
                browser.awaitText("not followed by 1 of 2 nodes", "in lisbon", "does not fit this node");
                assertThat(browser.text()).doesNotContain("in force for all keys");
                assertThat(browser.count("dialog")).isZero();
                assertThat(there.headgate.operations().version()).isZero();
                browser.screenshot("refused");
                browser.driver.get("about:blank");
            }
        }
    }

    private void publish(int limit, int percent, @Nullable Instant start) {
        governance.publish(
                BOB, governance.latest().version(), "rules: [{name: api, limit: " + limit + "}]", percent, start);
    }

    private long limitOf(String key) {
        return site.headgate.operations().usage("api", key).limit();
    }

    private static void open(Site site) {
        browser.open(site, "#token=" + Site.EDITOR);
        browser.awaitText("erin", "Traffic");
        browser.click("nav a[href='#rules']");
        awaitEditor();
    }

    private static void awaitEditor() {
        browser.awaitText("History", "In force on this node");
    }

    private static String value(String selector) {
        return (String) browser.script("return document.querySelector(arguments[0])?.value", selector);
    }

    private static String selection() {
        return (String) browser.script("""
                const text = document.activeElement;
                return text.id === 'rules' ? text.value.slice(text.selectionStart, text.selectionEnd) : '';
                """);
    }

    /** As a paste, or a choice in the picker, whose keys depend on the locale. */
    private static void set(String selector, String value) {
        browser.script("""
                const field = document.querySelector(arguments[0]);
                field.value = arguments[1];
                field.dispatchEvent(new Event('input', {bubbles: true}));
                """, selector, value);
    }
}
