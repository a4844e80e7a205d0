package dev.headgate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonParser;
import dev.headgate.testbed.Child;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

@TestMethodOrder(OrderAnnotation.class)
class MonitoringTest {
    private static final Path MONITORING = Path.of("..", "monitoring");

    private static RedisServer redis;
    private static Site site;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        site = new Site("""
                redis: {master: "%s", namespace: test, slowCall: 5s, reportInterval: 500ms}
                rules:
                  - {name: api, limit: 5, per: 1h, by: [user]}
                  - {name: database, algorithm: adaptive, priority: on}
                  - {name: lowered, limit: 30, per: 1h, by: [user]}
                """.formatted(redis.uri()));
    }

    @AfterAll
    static void stop() {
        site.close();
        redis.close();
    }

    @Test
    @Order(Integer.MAX_VALUE) // Last, since its reports keep Redis busy.
    void tenThousandUsersAddNoSeries() {
        List<String> before = series();
        for (int request = 0; request < 30_000; request++) {
            site.headgate.tryAcquire("api", "user-" + request % 10_000, 2);
        }
        assertThat(value("headgate_keys")).isGreaterThanOrEqualTo(10_000);
        assertThat(value("headgate_decisions_total{outcome=\"rejected\",rule=\"api\"}"))
                .isGreaterThanOrEqualTo(10_000);
        Poll.until("times are measured", () -> value("headgate_script_duration_seconds_sum") > 0);
        assertThat(value("headgate_decision_duration_seconds_count")).isBetween(1.0, 15_000.0);
        assertThat(value("headgate_sync_duration_seconds_count")).isPositive();
        assertThat(series()).isEqualTo(before);
    }

    @Test
    void overshootIsMeasuredAtTheMaster() {
        Poll.until(
                "the limit is used",
                () -> site.headgate.tryAcquire("lowered", "bob", 30).allowed());
        site.post("rules", Map.of("rules", "rules: [{name: lowered, limit: 20}]", "baseVersion", 0, "reason", "r"));
        assertThat(value("headgate_rules_version")).isEqualTo(1);
        Poll.until(
                "30 of 20 shows as half over",
                () -> !site.headgate.tryAcquire("lowered", "bob").allowed()
                        && value("headgate_overshoot_ratio{rule=\"lowered\"}") == 0.5);
    }

    @Test
    void alertsFireWhenTheyShould() {
        assertThat(promtool("check", MONITORING.resolve("alerts.yml"))).contains("SUCCESS");
        assertThat(promtool("test", MONITORING.resolve("alerts.test.yml"))).contains("SUCCESS");
    }

    @Test
    void grafanasQueriesAreValid(@TempDir Path directory) throws IOException {
        var dashboard = JsonParser.parseString(Files.readString(MONITORING.resolve("grafana.json")));
        var rules = dashboard.getAsJsonObject().getAsJsonArray("panels").asList().stream()
                .flatMap(panel -> panel.getAsJsonObject().getAsJsonArray("targets").asList().stream())
                .map(target ->
                        target.getAsJsonObject().get("expr").getAsString().replace("$__rate_interval", "1m"))
                .map(query -> Map.of("record", "query", "labels", Map.of("text", query), "expr", query))
                .toList();
        String group = new Gson().toJson(Map.of("groups", List.of(Map.of("name", "grafana", "rules", rules))));
        assertThat(promtool("check", Files.writeString(directory.resolve("rules.json"), group)))
                .contains("SUCCESS: " + rules.size());
    }

    @Test
    void alertsGrafanaAndTheDocsNameOnlyMetricsThatExist() throws IOException {
        String scraped = site.metrics.scrape();
        for (String file : List.of("alerts.yml", "grafana.json", "../docs/metrics.md")) {
            assertThat(Pattern.compile("headgate_\\w+")
                            .matcher(Files.readString(MONITORING.resolve(file)))
                            .results()
                            .map(MatchResult::group))
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(scraped).containsPattern("(?m)^(# TYPE )?" + name + "[ {]"));
        }
    }

    private static String promtool(String verb, Path rules) {
        return Child.run(List.of("promtool", verb, "rules", rules.toString()));
    }

    private static List<String> series() {
        return site.metrics
                .scrape()
                .lines()
                .map(line -> line.substring(0, line.lastIndexOf(' ')))
                .toList();
    }

    private static double value(String series) {
        String line = site.metrics
                .scrape()
                .lines()
                .filter(each -> each.startsWith(series + " "))
                .findFirst()
                .orElseThrow();
        return Double.parseDouble(line.substring(series.length()));
    }
}
