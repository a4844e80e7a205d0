package dev.headgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.headgate.servlet.RateLimitFilter;
import jakarta.servlet.DispatcherType;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The filter is in front of everything here, the admin servlet included. */
class BlocksApiTest {
    private Site site;

    @BeforeEach
    void start(@TempDir Path history) {
        site = new Site(
                """
                history: %s
                trustedProxies: [127.0.0.1]
                rules: [{name: admin, paths: [/headgate/*], limit: 1000, per: 1m, by: [ip]}]
                """.formatted(history),
                (context, headgate) ->
                        context.addFilter(new RateLimitFilter(headgate), "/*", EnumSet.of(DispatcherType.REQUEST)));
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @Test
    void aRangeIsRefusedBehindAProxyThoughNoRuleMatches() {
        block("203.0.113.0/24");

        for (String path : List.of("/app/", "/nothing-here")) {
            var refused = Site.send(site.request(path).header("X-Forwarded-For", "198.51.100.1, 203.0.113.7"));
            assertThat(refused.statusCode()).isEqualTo(429);
            assertThat(refused.headers().firstValueAsLong("Retry-After").orElseThrow())
                    .isBetween(3_500L, 3_600L);
            assertThat(refused.body()).contains("blocked-range").doesNotContain("a private reason");
        }
        var other = site.request("/app/").header("X-Forwarded-For", "203.0.113.7, 198.51.100.1");
        assertThat(Site.send(other).statusCode()).isEqualTo(200);
        assertThat(site.metrics.scrape()).contains("headgate_blocked_range_rejections_total 2.0");
    }

    @Test
    void anOperatorWhoBlocksTheirOwnRangeAndKeyCanLiftBoth() {
        block("0.0.0.0/0");
        site.post("blocks", Map.of("rule", "admin", "key", "127.0.0.1", "duration", "1h", "reason", "r"));

        assertThat(site.visit("ada")).isEqualTo(429);
        assertThat(Site.send(site.request("/headgate/")).statusCode()).isEqualTo(200);
        site.post("blocks/lift", Map.of("ranges", List.of("0.0.0.0/0"), "reason", "r"));
        site.post("blocks/lift", Map.of("rule", "admin", "key", "127.0.0.1", "reason", "r"));
        assertThat(site.visit("ada")).isEqualTo(200);
    }

    @Test
    void theListIsSearchedAndPaged() {
        block("10.0.0.0/8", "10.1.0.0/16", "10.2.0.0/16", "2001:db8::/32");

        assertThat(found("find=10.1.2.3")).isEqualTo("2: [10.0.0.0/8, 10.1.0.0/16]");
        assertThat(found("find=2001:DB8:0:1::/64")).isEqualTo("1: [2001:db8::/32]");
        assertThat(found("find=PRIVATE&skip=1&limit=2")).isEqualTo("4: [10.1.0.0/16, 10.2.0.0/16]");
        assertThat(found("find=nobody")).isEqualTo("0: []");
    }

    @Test
    void badRequestsAreToldWhyAndChangeNothing() {
        refuses(400, "either ranges, or a rule and a key", "'duration': '1h'");
        refuses(400, "either ranges, or a rule and a key", "'ranges': ['10.0.0.1'], 'key': 'k', 'duration': '1h'");
        refuses(400, "ranges: must be a list", "'ranges': '10.0.0.1', 'duration': '1h'");
        refuses(400, "ranges: must be a list", "'ranges': [null], 'duration': '1h'");
        refuses(400, "ranges: is given twice", "'ranges': [], 'ranges': ['10.0.0.1'], 'duration': '1h'");
        refuses(400, "duration: is required", "'ranges': ['10.0.0.1']");
        refuses(400, "needs a unit", "'ranges': ['10.0.0.1'], 'duration': 60");
        refuses(422, "is not an address", "'ranges': ['10.0.0.1', 'example.com'], 'duration': '1h'");
        refuses(422, "none is named", "'rule': 'admn', 'key': 'k', 'duration': '1h'");
        for (String path : List.of("blocks", "blocks/lift")) {
            assertThat(Site.send(Site.withJson(site.api(Site.VIEWER, path), "{}"))
                            .statusCode())
                    .isEqualTo(403);
        }
        assertThat(site.get("audit").getAsJsonArray()).isEmpty();
    }

    private void block(String... ranges) {
        site.post("blocks", Map.of("ranges", ranges, "duration", "1h", "reason", "a private reason"));
    }

    private String found(String query) {
        JsonObject page = site.get("blocks?" + query).getAsJsonObject();
        return page.get("total") + ": "
                + page.getAsJsonArray("blocks").asList().stream()
                        .map(block -> block.getAsJsonObject().get("range").getAsString())
                        .toList();
    }

    private void refuses(int status, String why, String fields) {
        String body = ("{'reason': 'r', " + fields + "}").replace('\'', '"');
        var answer = Site.send(Site.withJson(site.api(Site.EDITOR, "blocks"), body));
        assertThat(answer.body()).contains(why);
        assertThat(answer.statusCode()).isEqualTo(status);
    }
}
