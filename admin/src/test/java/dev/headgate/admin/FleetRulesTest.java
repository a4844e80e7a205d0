package dev.headgate.admin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headgate.annotations.Algorithm;
import dev.headgate.fleet.KeyUsage.Holding;
import dev.headgate.fleet.Overview.Status;
import dev.headgate.internal.engine.KeyView;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Governance;
import dev.headgate.rule.Rule;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Live rules in the standard fleet: five regions on real Redis servers, at round trips of 0 to 150 ms. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FleetRulesTest {
    private static Sites sites;
    private static Governance governance;

    @BeforeAll
    static void start() {
        sites = new Sites("""
                rules:
                  - {name: api, paths: [/app/*], limit: 1000000, per: 1m, by: [user]}
                  - {name: small, limit: 100, per: 1h, by: [user]}
                """);
        governance = sites.near().headgate.operations().governance();
    }

    @AfterAll
    static void stop() {
        sites.close();
    }

    @Test
    void underLoadACanaryItsPromotionAndARollbackReachAllRegions() {
        Set<Integer> statuses = ConcurrentHashMap.newKeySet();
        var sent = new AtomicInteger();
        var threads = Executors.newScheduledThreadPool(sites.all.size());
        var load = sites.all.stream()
                .map(site -> threads.scheduleWithFixedDelay(
                        () -> statuses.add(site.visit("load-" + sent.incrementAndGet() % 500)), 0, 10, MILLISECONDS))
                .toList();
        try {
            Poll.until("the load runs", () -> sent.get() > 200);
            change(sites.far(), "rules", Map.of("rules", "rules: [{name: api, limit: 0}]", "canaryPercent", 10));
            List<Integer> hit = rejectedOn(sites.near());
            assertThat(hit).hasSizeBetween(20, 40);
            sites.all.forEach(site -> assertThat(rejectedOn(site)).isEqualTo(hit));
            Poll.until(
                    "the canary's rejections are summed over the fleet",
                    () -> sites.far().headgate.operations().overview().canary().stream()
                            .anyMatch(trial -> trial.canaryRejected() >= 6L * hit.size()
                                    && trial.canaryAllowed() == 0
                                    && trial.restAllowed() > 1_000));

            change(sites.near(), "rules/promote", Map.of());
            sites.all.forEach(site -> assertThat(site.visit("anyone")).isEqualTo(429));
            change(sites.far(), "rules/rollback", Map.of());
            sites.all.forEach(site ->
                    hit.forEach(user -> assertThat(site.visit("user-" + user)).isEqualTo(200)));

            assertThat(load).as("a request that throws ends its load").noneMatch(Future::isDone);
            assertThat(statuses).containsOnly(200, 429);
            assertThat(governance.audit(0, 3))
                    .extracting(AuditEntry::action, AuditEntry::author, AuditEntry::reason, AuditEntry::summary)
                    .containsExactly(
                            tuple(
                                    Action.ROLLBACK,
                                    "erin",
                                    "rules/rollback",
                                    "undoes version " + (governance.latest().version() - 1)
                                            + "; api: limit 0 → 1000000"),
                            tuple(Action.PROMOTE, "erin", "rules/promote", "api: limit 1000000 → 0"),
                            tuple(Action.PUBLISH, "erin", "rules", "for 10% of keys, api: limit 1000000 → 0"));
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void aRollbackFreesAKeyThatTheLowerLimitHadFilled() {
        change(sites.near(), "rules", Map.of("rules", "rules: [{name: small, limit: 10}]"));
        Poll.until(
                "every node knows the window to be full",
                () -> sites.all.stream().map(site -> site.headgate.tryAcquire("small", "carol")).toList().stream()
                        .allMatch(decision ->
                                !decision.allowed() && decision.retryAfter().toMinutes() > 30));
        change(sites.near(), "rules/rollback", Map.of());
        sites.all.forEach(site -> Poll.until(
                "the key is admitted again in " + site.headgate.settings().region(),
                () -> site.headgate.tryAcquire("small", "carol").allowed()));
    }

    /** Without their channel, blocks would come with each node's pulse, and the five would hardly all be in time. */
    @Test
    void aBlockAndItsLiftReachAllRegionsWithinASecond() {
        List<String> ranges = List.of("127.0.0.0/8");
        List<Long> millis = new ArrayList<>();
        for (Site author : List.of(sites.near(), sites.far(), sites.near(), sites.far())) {
            for (int status : List.of(429, 200)) {
                long start = System.nanoTime();
                if (status == 429) {
                    author.post("blocks", Map.of("ranges", ranges, "duration", "1h", "reason", "r"));
                } else {
                    author.post("blocks/lift", Map.of("ranges", ranges, "reason", "r"));
                }
                Poll.until(
                        "all nodes have the change",
                        () -> sites.all.stream()
                                .allMatch(site -> site.headgate
                                                .operations()
                                                .governance()
                                                .blocks()
                                                .isEmpty()
                                        == (status == 200)));
                millis.add((System.nanoTime() - start) / 1_000_000);
                sites.all.forEach(site -> Poll.until("the answer is " + status, () -> site.visit("dave") == status));
            }
        }
        System.out.println("Blocks and lifts, two from near and two from far in turn, took " + millis + " ms");
        // The median, since a busy machine can hold up any one of them.
        assertThat(millis.stream().sorted().toList().get(millis.size() / 2)).isLessThan(1_000);
    }

    @Test
    void aReleaseTravelsByTheReplicas() {
        Poll.until(
                "no node listens on the master",
                () -> sites.redis
                        .master()
                        .command("PUBSUB", "NUMSUB", "hg1:test:releases")
                        .endsWith("\n0"));
        sites.redis
                .regions()
                .forEach(region -> assertThat(region.replica().command("PUBSUB", "NUMSUB", "hg1:test:releases"))
                        .endsWith("\n1"));
    }

    @Test
    void ofTwoEditorsInTwoRegionsOneWins() {
        long base = governance.latest().version();
        List<CompletableFuture<HttpResponse<String>>> edits = List.of(sites.far(), sites.all.get(3)).stream()
                .map(site -> CompletableFuture.supplyAsync(
                        () -> site.attempt(
                                "rules", Map.of("rules", "rules: []", "baseVersion", base, "reason", "race")),
                        task -> new Thread(task).start()))
                .toList();
        assertThat(edits).map(edit -> edit.join().statusCode()).containsExactlyInAnyOrder(200, 409);
        sites.awaitVersion(base + 1);
    }

    @Test
    void aJoinerStartsWithTheLiveRules() {
        change(sites.near(), "rules", Map.of("rules", "rules: [{name: api, limit: 999999}]"));
        try (Site joiner = sites.start(sites.redis.regions().get(0))) {
            assertThat(joiner.headgate.limit("api").rule().limit()).isEqualTo(999_999);
        }
        change(sites.near(), "rules/rollback", Map.of());
    }

    @Test
    void aNodeThatCannotFollowAReleaseKeepsItsRulesAndSaysSo() {
        // Only this node's code has the rule, whose burst needs a token bucket.
        RequestLimiter.of(sites.far().headgate.http())
                .engine()
                .book()
                .declare(Rule.named("own")
                        .limit(5)
                        .per("1m")
                        .algorithm(Algorithm.TOKEN_BUCKET)
                        .burst(9)
                        .build());
        long base = governance.latest().version();
        sites.near()
                .post(
                        "rules",
                        Map.of(
                                "rules",
                                "rules: [{name: own, algorithm: fixed-window}]",
                                "baseVersion",
                                base,
                                "reason",
                                "r"));
        Poll.until(
                "the fleet hears of the problem",
                () -> sites.near().headgate.operations().overview().nodes().stream()
                        .anyMatch(node -> node.version() == base
                                && node.problems().toString().contains("does not fit this node")));
        assertThat(sites.far().headgate.limit("own").rule().burst()).isEqualTo(9);
        change(sites.near(), "rules/rollback", Map.of());
        assertThat(sites.far().headgate.operations().problems()).isEmpty();
    }

    @Test
    void aKeyShowsByRegionAndIsResetEverywhere() {
        for (Site site : List.of(sites.near(), sites.near(), sites.far())) {
            Poll.until(
                    "a request is admitted",
                    () -> site.headgate.tryAcquire("small", "bob").allowed());
        }
        var elsewhere = sites.all.get(2).headgate.operations();
        Poll.until(
                "all usage is reported", () -> elsewhere.usage("small", "bob").used() == 3);
        assertThat(elsewhere.usage("small", "bob").regions())
                .extracting(Holding::region, Holding::used)
                .containsExactly(tuple("tokyo", 1L), tuple("virginia", 2L));
        assertThat(sites.far().headgate.operations().overview().nodes())
                .extracting(Status::region)
                .contains("frankfurt", "ireland", "sao-paulo", "tokyo", "virginia");

        sites.all.get(1).post("keys/reset", Map.of("rule", "small", "key", "bob", "reason", "support case"));
        assertThat(governance.audit(0, 1)).extracting(AuditEntry::summary).containsExactly("key \"bob\" of small");
        Poll.until(
                "every node has forgotten the key",
                () -> sites.all.stream()
                        .allMatch(site -> new KeyView(
                                                RequestLimiter.of(site.headgate.http())
                                                        .engine()
                                                        .rules()
                                                        .named("small"),
                                                "small",
                                                "bob")
                                        .local()
                                        .used()
                                == 0));
    }

    @Test
    @Order(Integer.MAX_VALUE) // Last, since it leaves a region recovering.
    void aRegionThatWasCutOffSaysSoAndCatchesUp() {
        DelayProxy path = sites.redis.paths().get(0);
        Site cutOff = sites.all.get(1);
        long base = governance.latest().version();
        path.cut();
        try {
            sites.near()
                    .post(
                            "rules",
                            Map.of("rules", "rules: [{name: small, limit: 77}]", "baseVersion", base, "reason", "r"));
            assertThat(cutOff.attempt("rules/rollback", Map.of("reason", "r")).statusCode())
                    .isEqualTo(503);
            assertThat(cutOff.get("fleet").getAsJsonObject().get("problem").getAsString())
                    .contains("Redis");
            assertThat(cutOff.headgate.operations().version()).isEqualTo(base);
        } finally {
            path.restore();
        }
        sites.awaitVersion(base + 1);
        assertThat(cutOff.headgate.limit("small").rule().limit()).isEqualTo(77);
    }

    /** Prints how long the change took to reach all regions; a test on a busy machine cannot assert that. */
    private static long change(Site at, String path, Map<String, Object> fields) {
        long base = governance.latest().version();
        Map<String, Object> body = new HashMap<>(fields);
        body.putAll(Map.of("baseVersion", base, "reason", path));
        long start = System.nanoTime();
        at.post(path, body);
        sites.awaitVersion(base + 1);
        System.out.printf(
                "%s at %s reached all regions in %d ms%n",
                path, at.headgate.settings().region(), (System.nanoTime() - start) / 1_000_000);
        return base + 1;
    }

    private static List<Integer> rejectedOn(Site site) {
        return IntStream.range(0, 300)
                .filter(user -> site.visit("user-" + user) == 429)
                .boxed()
                .toList();
    }
}
