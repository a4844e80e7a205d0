package dev.headgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.live.Signature;
import dev.headgate.testbed.Poll;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The dashboard of one node, in the hands of someone who reads it. */
@ResourceLock(Browser.LOCK)
class WatchingTest {
    private static final String AUTH0 = "auth0|5f7c";
    private static final String IPV6 = "2001:db8:7:1:a:b:c:d";

    private static Browser browser;

    // What a proxy in front of the API does.
    private final AtomicInteger badGateways = new AtomicInteger();
    private volatile CompletableFuture<Void> passage = CompletableFuture.completedFuture(null);

    private Site site;

    @BeforeAll
    static void openBrowser() {
        browser = Browser.shared();
    }

    @BeforeEach
    void startSite(@TempDir Path history) {
        Filter proxy = (request, response, chain) -> {
            passage.join();
            if (badGateways.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
                ((HttpServletResponse) response).sendError(502);
            } else {
                chain.doFilter(request, response);
            }
        };
        site = new Site("""
                history: %s
                trustedProxies: [127.0.0.1]
                dimensions: {user: "header:X-User"}
                rules:
                  - {name: addresses, paths: [/app/*], limit: 3, per: 1h, by: [ip]}
                  - {name: customers, paths: [/app/*], limit: 20, per: 1h, by: [user]}
                  - {name: login, limit: 1, per: 1h, by: [user]}
                """.formatted(history), (context, headgate) -> {
            context.addFilter(proxy, "/headgate/api/*", EnumSet.of(DispatcherType.REQUEST));
            FormLogin.mount(context, headgate, "/staff/*");
        });
    }

    @AfterEach
    void stopSite() {
        try {
            passage.complete(null);
            assertThat(browser.errors()).isEmpty();
        } finally {
            browser.resize(Browser.DESKTOP);
            browser.leave();
            site.close();
        }
    }

    @Test
    void focusSelectionAndScrollOutlastRowsThatComeAndMove() {
        List.of("ada", "bob", "eve").forEach(this::reject);
        open("rejections");
        browser.awaitText("ada", "bob", "eve");
        browser.resize(660);
        browser.script("""
                document.styleSheets[0].insertRule('table { min-width: 900px }');
                const link = key => document.querySelector(`td a[href$=${key}]`);
                link('ada').focus();
                getSelection().selectAllChildren(link('ada').firstChild);
                document.querySelector('.scroll').scrollLeft = 20;""");
        String state =
                "return [document.activeElement.textContent, String(getSelection()), document.querySelector('.scroll').scrollLeft].join()";
        assertThat(browser.script(state)).isEqualTo("ada,ada,20");

        reject("zoe");
        Poll.until("ada's row has moved to the top", () -> {
            reject("ada");
            return browser.count("tr:first-child a[href$=ada]") == 1
                    && browser.text().contains("zoe");
        });
        assertThat(browser.script(state)).isEqualTo("ada,ada,20");
    }

    @Test
    void onAPhoneNothingIsOffTheScreenOrBrokenInsideAWord() {
        reject(AUTH0);
        reset("x".repeat(500));
        browser.resize(Browser.PHONE);
        open("traffic");
        for (String view :
                List.of("rejections", "audit", "fleet", "blocks", "rules", "keys?rule=login&key=ada", "traffic")) {
            browser.open(site, "#" + view);
            Poll.until(
                    view + " has loaded",
                    () -> browser.count(view.equals("traffic") ? ".chart" : "h2, td") > 0
                            && browser.count(".loading") == 0);
            browser.screenshot("phone-" + view.replaceAll("\\W.*", ""));
            assertThat(browser.script("""
                    const outside = [...document.querySelectorAll('nav a, td, h1, h2, .badge, .note, button')]
                      .filter(each => each.getBoundingClientRect().right > innerWidth);
                    const broken = [...document.querySelectorAll('h1, h2')].filter(heading => {
                      const range = new Range();
                      range.selectNodeContents(heading);
                      const lines = new Set([...range.getClientRects()].map(box => Math.round(box.top / 10)));
                      return lines.size > heading.textContent.split(' ').length;
                    });
                    return [...outside, ...broken].map(each => each.textContent).join();""")).as(view).isEqualTo("");
        }
    }

    @Test
    void aKeyWithABarIsLookedUpAndResetAsItself() {
        site.headgate.tryAcquire("login", AUTH0);
        open("keys");
        browser.awaitText("customers");
        browser.type("#key", AUTH0);
        browser.click("#look-up");
        browser.awaitText("no record of this key under addresses");
        assertThat(browser.count("#usage .good")).isZero();

        browser.click("#other-rules a");
        browser.awaitText(AUTH0, "under login", "1 of 1 used");
        browser.click("#reset");
        browser.type("#reason", "second thoughts");
        browser.click("#cancel");
        Poll.until("the dialog is gone", () -> browser.count("dialog") == 0);
        assertThat(site.get("audit").getAsJsonArray()).isEmpty();

        browser.click("#reset");
        passage = new CompletableFuture<>();
        browser.confirm("a ticket");
        browser.awaitText("can no longer be cancelled");
        assertThat(browser.count("dialog[open] #cancel:disabled")).isOne();
        passage.complete(null);
        browser.awaitText("0 of 1 used");
        assertThat(site.headgate.tryAcquire("login", AUTH0).allowed()).isTrue();

        site.post("blocks", Map.of("rule", "login", "key", AUTH0, "duration", "1h", "reason", "r"));
        browser.open(site, "#blocks?find=auth0%7C5f7c");
        browser.awaitText("1 block", AUTH0);
    }

    @Test
    void aKeyThatIsBeingRejectedIsNotShownInGreen() {
        visit(AUTH0);
        open("keys?rule=customers&key=auth0%7C5f7c");
        browser.awaitText("There is room for 19 more");
        assertThat(browser.count("#usage .note.good")).isOne();
        Poll.until("the page tells of it", () -> {
            reject(AUTH0);
            return browser.text().contains("Rejected just now");
        });
        assertThat(browser.text())
                .contains("under login. The key had used its limit of 1.")
                .doesNotContain("There is room");
        assertThat(browser.count("#usage .good")).isZero();
        browser.screenshot("key");
    }

    @Test
    void theFilterFindsAnAddressAnIdAndACause() {
        reject(AUTH0);
        Poll.until("all are sampled", () -> {
            visit("ada");
            site.headgate.tryAcquire("login", "greedy", 5);
            return site.headgate.operations().overview().rejections().size() == 3;
        });
        open("rejections");
        browser.awaitText(AUTH0, "greedy");
        browser.screenshot("rejections");
        finds(IPV6, "2001:db8:7:1::/64");
        finds(AUTH0, AUTH0);
        finds("too costly", "greedy");
    }

    @Test
    void theTilesCountARequestOnce() {
        IntStream.range(0, 10).forEach(i -> visit("ada"));
        open("traffic");
        browser.awaitText("Allowed\n0.3/s", "Rejected\n0.7/s", "70.0% of requests");
    }

    @Test
    void aHungNodesPageIsDimmedAndDatedWithoutWaitingForTheTimeout() {
        open("fleet");
        browser.awaitText("without Redis");
        browser.script("hurried.push(2500)");
        passage = new CompletableFuture<>();
        browser.awaitText("The server is slow to answer. What you see is from");
        assertThat(browser.count(".stale table")).isOne();
        passage.complete(null);
        Poll.until("it is current again", () -> browser.count(".stale, .trouble") == 0);
    }

    @Test
    void aBadGatewaySignsNobodyOut() {
        open("fleet");
        browser.awaitText("without Redis");
        badGateways.set(Integer.MAX_VALUE);
        browser.awaitText("The server answered 502. Trying again");
        browser.driver.navigate().refresh();
        browser.awaitText("The server answered 502. Trying again");
        badGateways.set(0);
        browser.awaitText("erin · editor", "without Redis");
    }

    @Test
    void theAuditLogFollowsRepeatsNoRowAndKeepsItsColumns() {
        IntStream.range(0, 55).forEach(i -> reset("ticket-" + i));
        open("audit");
        browser.awaitText("ticket-54");
        reset("a long story ".repeat(38));
        browser.click("#older");
        browser.awaitText("a long story", "ticket-10");
        IntStream.range(55, 58).forEach(i -> reset("ticket-" + i));
        browser.click("#older");
        browser.awaitText("ticket-57", "ticket-0");
        assertThat(browser.text()
                        .lines()
                        .filter(line -> line.contains("ticket-"))
                        .map(line -> line.replaceAll(".*ticket-", "")))
                .containsExactlyElementsOf(
                        IntStream.range(0, 58).mapToObj(i -> "" + (57 - i)).toList());
        assertThat(browser.count("#older")).isZero();
        browser.screenshot("audit");
        assertThat(browser.script(
                        "return [...document.querySelectorAll('td code')].some(code => code.offsetHeight > 30)"))
                .as("a short summary has been wrapped")
                .isEqualTo(false);
    }

    @Test
    void theContainersRolesSignInWithoutAToken() {
        signInToTheContainer("ops");
        browser.awaitText("ops · editor");
        assertThat(browser.count("#token, #sign-out")).isZero();
        browser.click("#reset");
        browser.confirm("a ticket");
        Poll.until("it is logged", () -> site.get("audit").toString().contains("\"author\":\"ops\""));

        browser.driver.manage().deleteAllCookies();
        browser.awaitText("Your session has ended");
        signInToTheContainer("support");
        browser.awaitText("support · viewer", "0 of 1 used");
        assertThat(browser.count("#reset")).isZero();
    }

    private void signInToTheContainer(String user) {
        browser.driver.get("about:blank");
        browser.driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
        browser.driver.get(site.uri("/staff/").toString());
        browser.type("[name=j_username]", user);
        browser.click("button");
        Poll.until("the login is done", () -> browser.count(".brand") == 1);
        browser.script("location.hash = 'keys?rule=login&key=ada'");
    }

    private void open(String view) {
        browser.open(site, "#token=" + Site.EDITOR);
        browser.awaitText("erin");
        browser.open(site, "#" + view);
    }

    private static void finds(String typed, String key) {
        browser.type("#filter", typed);
        Poll.until(
                typed + " finds only " + key,
                () -> key.equals(browser.script(
                        "return [...document.querySelectorAll('td code')].map(code => code.textContent).join()")));
    }

    private void visit(String user) {
        Site.send(site.request("/app/").header("X-User", user).header("X-Forwarded-For", IPV6));
    }

    private void reject(String user) {
        Poll.until("a rejection is sampled", () -> {
            site.headgate.tryAcquire("login", user);
            return !site.headgate.tryAcquire("login", user).allowed()
                    && site.headgate.operations().usage("login", user).rejection() != null;
        });
    }

    private void reset(String reason) {
        site.headgate.operations().governance().reset(new Signature("erin", reason), "login", "ada");
    }
}
