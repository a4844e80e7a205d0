package dev.headgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.testbed.Poll;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(Browser.LOCK)
class DashboardTest {
    private static final String HTML = "<img src=x onerror=alert(1)>";

    private static Browser browser;
    private Site site;

    @BeforeAll
    static void openBrowser() {
        browser = Browser.shared();
    }

    @BeforeEach
    void startSite(@TempDir Path history) {
        site = new Site("""
                history: %s
                dimensions: {user: "header:X-User"}
                rules:
                  - {name: api, paths: [/app/*], limit: 100, per: 1h, by: [user]}
                  - {name: login, limit: 1, per: 1h, by: [user]}
                  - {name: partner, limit: 1, per: 1h, by: [api-key]}
                """.formatted(history));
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
    void anEditorEditsTriesACanaryPromotesAndRollsBack() {
        signIn(Site.EDITOR, "rules");
        browser.awaitText("Nothing has been published");
        review("rules: [{name: api, limit: lots}]");
        browser.awaitText("live rules line 1", "limit");
        assertThat(browser.count("#publish")).isZero();

        browser.type("#percent", "10");
        review("rules: [{name: api, limit: 0}]");
        browser.awaitText("limit 100 0", "rejects every request");
        browser.click("#publish");
        browser.confirm("try it");
        browser.awaitText("canary on 10% of keys");
        long hit = rejectedOfHundred();
        assertThat(hit).isBetween(4L, 16L);
        browser.awaitText(hit + " of " + hit, "0 of " + (100 - hit));
        browser.screenshot("canary");

        browser.click("#promote");
        browser.confirm("looks right");
        browser.awaitText("Version 2", "in force for all keys");
        assertThat(rejectedOfHundred()).isEqualTo(100);

        browser.click("#roll-back");
        browser.confirm("it was not");
        browser.awaitText("Version 3");
        assertThat(rejectedOfHundred()).isZero();
        browser.click("nav a[href='#audit']");
        browser.awaitText("try it", "looks right", "it was not", "api: limit 0 → 100");
    }

    @Test
    void anEditorIsToldOfAnothersChangeAndLosesNoWork() {
        signIn(Site.EDITOR, "rules");
        browser.awaitText("Nothing has been published");
        browser.type("#rules", "rules: [{name: api, limit: 7}]");
        browser.type("#percent", "10");
        browser.click("nav a[href='#audit']");
        browser.awaitText("Nothing has been changed");
        browser.click("nav a[href='#rules']");
        site.post("rules", Map.of("rules", "rules: [{name: api, limit: 8}]", "baseVersion", 0, "reason", "faster"));
        browser.awaitText("published version 1 while you were editing");
        browser.screenshot("conflict");
        browser.click("#keep-mine");
        browser.click("#diff");
        browser.awaitText("limit 8 7", "Start canary");
    }

    @Test
    void anEditOfAWaitingReleaseKeepsItsStartTime() {
        String start = "2999-01-31T09:30:00Z";
        site.post("rules", Map.of("rules", "rules: []", "baseVersion", 0, "reason", "r", "startsAt", start));
        signIn(Site.EDITOR, "rules");
        browser.awaitText("Version 1");
        review("rules: [{name: api, limit: 7}]");
        browser.click("#publish");
        browser.confirm("lower still");
        browser.awaitText("Version 2");
        assertThat(site.headgate.operations().governance().latest().startsAt()).isEqualTo(start);
    }

    @Test
    void anEditorBlocksRangesAndAKeyAndLiftsThem() {
        signIn(Site.EDITOR, "blocks");
        browser.awaitText("Nothing is blocked");
        browser.click("#block-ranges");
        browser.type("#ranges", "127.0.0.1/8");
        browser.confirm(HTML);
        browser.awaitText("write 127.0.0.0/8 for the range");
        browser.type("#ranges", "127.0.0.0/8\n2001:db8::/32\n");
        browser.screenshot("block-ranges");
        browser.click("#confirm");
        showsAsText("2 blocks", "127.0.0.0/8", "2001:db8::/32", HTML);
        Poll.until(
                "the refusal is sampled",
                () -> site.visit("ada") == 429
                        && !site.headgate.operations().overview().rejections().isEmpty());

        browser.click("#block-key");
        browser.click("#rule option[value=partner]");
        browser.type("#key", "sk_live_4242");
        browser.type("#duration", "3d");
        browser.confirm("it leaked");
        browser.awaitText("3 blocks", "it leaked");
        browser.screenshot("blocks");
        assertThat(browser.text()).doesNotContain("sk_live_4242");
        assertThat(site.headgate
                        .tryAcquire("partner", "sk_live_4242")
                        .retryAfter()
                        .toHours())
                .isBetween(71L, 72L);

        browser.click("nav a[href='#rejections']");
        browser.awaitText("An operator had blocked it");
        browser.click("td a[href='#blocks?find=127.0.0.1']");
        browser.awaitText("1 block", "127.0.0.0/8");
        browser.click(".lift");
        browser.confirm("that was us");
        browser.awaitText("No block matches");
        assertThat(site.visit("ada")).isEqualTo(200);

        browser.open(site, "#keys?rule=api&key=ada");
        browser.click("#block");
        browser.confirm("abuse");
        browser.awaitText("Locked out for another 60 min");
        browser.click("nav a[href='#audit']");
        browser.awaitText("for 1h: 2 ranges: 127.0.0.0/8, 2001:db8::/32", "that was us", "key \"ada\" of api");
    }

    @Test
    void aCostAboveTheLimitIsExplained() {
        Poll.until(
                "the rejection is sampled",
                () -> !site.headgate.tryAcquire("login", "ada", 5).allowed()
                        && !site.headgate.operations().overview().rejections().isEmpty());
        signIn(Site.VIEWER, "rejections");
        browser.awaitText("cost more than the whole limit of 1");
    }

    @Test
    void aProxyThatIsNotTrustedIsNamedWithTheLineToAdd() {
        Site.send(site.request("/app/").header("X-Forwarded-For", "203.0.113.7"));
        signIn(Site.VIEWER, "fleet");
        browser.awaitText("carry X-Forwarded-For", "trustedProxies: [\"127.0.0.1\"]");
    }

    @Test
    void keysShowAsTextAndSecretsAsHashes() {
        String secret = "sk_live_4242";
        String shown = HTML + "\\000d\\000asecond line";
        String hash = site.headgate.operations().usage("partner", secret).key();
        Poll.until("both keys are hot and rejected", () -> {
            site.headgate.tryAcquire("login", HTML + "\r\nsecond line");
            site.headgate.tryAcquire("partner", secret);
            var fleet = site.headgate.operations().overview();
            return fleet.hotKeys().size() == 2 && fleet.rejections().size() == 2;
        });
        assertThat(site.get("fleet").toString()).doesNotContain(secret);

        signIn(Site.EDITOR, "rejections");
        showsAsText(shown, hash, "had used its limit of 1");
        browser.click("td a[href*='rule=login']");
        showsAsText(shown, "1 of 1 used");
        browser.click("#reset");
        browser.confirm(HTML);
        showsAsText(shown, "0 of 1 used");

        browser.click("#rule option[value=partner]");
        browser.type("#key", secret);
        browser.click("#look-up");
        showsAsText("under partner", "1 of 1 used");
        assertThat(browser.text() + browser.driver.getCurrentUrl()).doesNotContain(secret);
        browser.click("nav a[href='#audit']");
        showsAsText("key \"" + shown + "\" of login");
    }

    @Test
    void aViewerSignsInSeesEveryViewAndIsOfferedNoChange() {
        browser.open(site, "");
        browser.type("#token", "not-the-right-token");
        browser.click("form button");
        browser.awaitText("That token is not valid");
        browser.screenshot("sign-in");
        browser.type("#token", Site.VIEWER);
        browser.click("form button");
        browser.awaitText("victor", "No traffic in the last two minutes");
        browser.screenshot("empty");
        browser.click("nav a[href='#fleet']");
        browser.awaitText("without Redis");
        site.post("blocks", Map.of("rule", "api", "key", "mallory", "duration", "1h", "reason", "r"));
        browser.click("nav a[href='#blocks']");
        browser.awaitText("mallory");
        assertThat(browser.count("#block-ranges, #block-key, .lift")).isZero();

        site.post(
                "rules",
                Map.of("rules", "rules: [{name: api, limit: 8}]", "baseVersion", 0, "reason", "r", "canaryPercent", 5));
        browser.click("nav a[href='#rules']");
        browser.awaitText("canary on 5% of keys");
        review("rules: []");
        browser.awaitText("Only an editor can publish");
        assertThat(browser.count("#publish, #promote, #roll-back")).isZero();

        site.close();
        browser.awaitText("The server does not answer", "canary on 5% of keys");
        browser.screenshot("error");
    }

    private void signIn(String token, String view) {
        browser.open(site, "#token=" + token);
        browser.click("nav a[href='#" + view + "']");
        assertThat(browser.driver.getCurrentUrl()).doesNotContain(token);
    }

    private static void review(String rules) {
        browser.type("#rules", rules);
        browser.click("#diff");
    }

    private static void showsAsText(String... parts) {
        browser.awaitText(parts);
        assertThat(browser.count("main img")).isZero();
    }

    private long rejectedOfHundred() {
        return IntStream.range(0, 100)
                .filter(user -> site.visit("user-" + user) == 429)
                .count();
    }
}
