package dev.headgate.internal.live;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.live.Diff.FieldChange;
import dev.headgate.live.Release;
import dev.headgate.live.Release.Stage;
import dev.headgate.rule.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Overrides and exemptions change entry by entry. */
class OneCustomerTest extends OneNode {
    @Override
    String rules() {
        return """
                rules:
                  - name: api
                    limit: 10
                    per: 1h
                    by: [user]
                    fold: true
                    overrides: {keys: {vip: 50, Old: 20}, plans: {pro: 30}}
                    exempt: {keys: [monitor, probe], ranges: [10.0.0.0/8, "2001:db8::/32"]}
                  - {name: partner, limit: 2, per: 1h, by: [api-key], overrides: {keys: {sk_live_1: 9, sk_live_2: 8}}}
                """;
    }

    @Test
    void raisingOneCustomerKeepsTheOthersAlsoThoseThatTheFileGainsLater() throws IOException {
        publish("{name: api, overrides: {keys: {bigco: 100}, plans: {team: 15}}, exempt: {keys: [ci]}}", 100);
        assertThat(admitted("api", "bigco", 200)).isEqualTo(100);
        assertThat(admitted("api", "vip", 200)).isEqualTo(50);
        assertThat(admitted("api", "monitor", 200)).isEqualTo(200);
        assertThat(admitted("api", "ci", 200)).isEqualTo(200);
        assertThat(api().planLimits()).isEqualTo(Map.of("pro", 30L, "team", 15L));
        edit("vip: 50", "vip: 50, late: 7");
        await().atMost(PATIENCE).until(() -> api().keyLimits().containsKey("late"));
    }

    @Test
    void liveEntriesJoinThoseOfTheCode() {
        var book = RequestLimiter.of(headgate.http()).engine().book();
        book.declare(
                Rule.named("own").limit(1).per("1h").by("user").exemptKeys("a").build());
        publish("{name: own, exempt: {keys: [b]}}", 100);
        assertThat(headgate.limit("own").rule().exemptKeys()).containsExactly("a", "b");
    }

    @Test
    void offRemovesOneEntryInAnySpelling() {
        String hash = headgate.operations().usage("partner", "sk_live_1").key();
        publish(
                "{name: api, overrides: {keys: {old: off}, plans: {pro: off}},"
                        + " exempt: {keys: [ci, probe: off], ranges: {'2001:0DB8::/32': off}}},"
                        + " {name: partner, overrides: {keys: {'" + hash + "': off}}}",
                100);
        assertThat(api().keyLimits()).isEqualTo(Map.of("vip", 50L));
        assertThat(api().planLimits()).isEmpty();
        assertThat(api().exemptKeys()).containsExactly("monitor", "ci");
        assertThat(api().exemptRanges()).containsExactly("10.0.0.0/8");
        assertThat(admitted("partner", "sk_live_1", 20)).isEqualTo(2);
        assertThat(admitted("partner", "sk_live_2", 20)).isEqualTo(8);
        assertThatThrownBy(() -> publish("{name: partner, exempt: {keys: {sk_live_2: off}}}", 100))
                .hasMessageContaining("names a secret");
    }

    @Test
    void ofSixtyOverridesTheDiffAndTheAuditEntryNameTheOneThatChanged() {
        String sixty = IntStream.range(0, 60)
                .mapToObj(i -> "a-customer-with-a-long-name-" + i + ": 1000")
                .collect(joining(", ", "{name: api, overrides: {keys: {", "}}}"));
        publish(sixty, 100);
        assertThat(lastSummary()).endsWith("name-59 none → 1000");
        String raised = sixty.replace("59: 1000", "59: 2000");
        assertThat(governance
                        .diff("rules: [" + raised + "]", 100)
                        .changes()
                        .get(0)
                        .fields())
                .containsExactly(new FieldChange("overrides.keys.a-customer-with-a-long-name-59", "1000", "2000"));
        publish(raised, 100);
        assertThat(lastSummary()).isEqualTo("api: overrides.keys.a-customer-with-a-long-name-59 1000 → 2000");
        publish(raised.replace("}}}", "}}, exempt: {keys: {probe: off}}}"), 100);
        assertThat(lastSummary()).isEqualTo("api: exempt.keys.probe exempt → none");
    }

    @ParameterizedTest
    @CsvSource({
        "user, 'c30: 1O0', is not",
        "user, 'c30: -1', between 0 and",
        "user, 'c30: 3000000000', between 0 and",
        "ip, '2001:db8::1: 5', is never a key",
        "'user, tenant', 'c30: 5', needs 2 parts"
    })
    void aBadEntryIsReportedOnItsOwnLine(String by, String entry, String cause) {
        String rules = "rules:\n  - name: list\n    overrides:\n      keys:\n"
                + IntStream.range(0, 30)
                        .mapToObj(i -> "        c|" + i + ": 5\n")
                        .collect(joining())
                + "        " + entry + "\n        z|z: 5\n    limit: 1\n    per: 1m\n    by: [" + by + "]\n";
        assertThatThrownBy(() -> governance.diff(rules, 100)).hasMessageContainingAll("line 35:", cause);
    }

    @Test
    void aLimitIsSetChangedAndTakenAwayWithoutYaml() {
        governance.setLimit(ALICE, "api", "bigco", 100L);
        governance.setLimit(ALICE, "api", "BIGCO", 70L);
        assertThat(lastSummary()).isEqualTo("api: overrides.keys.bigco 100 → 70");
        governance.setLimit(ALICE, "api", "vip", null);
        assertThat(api().keyLimits()).isEqualTo(Map.of("bigco", 70L, "Old", 20L));
        governance.rollback(ALICE, null, null);
        assertThat(admitted("api", "vip", 99)).isEqualTo(50);

        assertThatThrownBy(() -> governance.setLimit(ALICE, "api", "monitor", 1L))
                .hasMessageContaining("is exempt");
        assertThatThrownBy(() -> governance.setLimit(ALICE, "apo", "a", 1L)).hasMessageContaining("no rule is named");
    }

    @Test
    void aLimitThatCouldNeverApplyIsRefused() {
        publish("{name: pair, limit: 1, per: 1m, by: [user, ip], exempt: {keys: ['*|10.0.0.0/8']}}", 100);
        assertThatThrownBy(() -> governance.setLimit(ALICE, "pair", "ann|10.1.2.3", 5L))
                .hasMessageContaining("is exempt");
        assertThatThrownBy(() -> governance.setLimit(ALICE, "pair", "ann", 5L)).hasMessageContaining("needs 2 parts");
        assertThatThrownBy(() -> governance.setLimit(ALICE, "pair", "ann|2001:db8::7", 5L))
                .hasMessageContaining("write 2001:db8::/64");
        assertThatThrownBy(() -> governance.setLimit(ALICE, "api", "|10.1.2.3", 5L))
                .hasMessageContaining("whole key");
        assertThat(governance.latest().version()).isEqualTo(1);
    }

    @Test
    void aKeyMayBeCopiedInItsTextForm() {
        governance.setLimit(ALICE, "api", "auth0\\007c5f7c", 3L);
        assertThat(admitted("api", "auth0|5f7c", 20)).isEqualTo(3);
    }

    @Test
    void aSecretGetsItsLimitAndIsStoredAsItsHash() throws IOException {
        governance.setLimit(ALICE, "partner", "sk_live_1", 4L);
        assertThat(admitted("partner", "sk_live_1", 20)).isEqualTo(4);
        assertThat(lastSummary()).endsWith(" 9 → 4");
        assertThat(Files.readString(history().resolve("release-1.json"))).doesNotContain("sk_live");
    }

    @Test
    void duringACanaryALimitHoldsOnBothSidesAndOutlastsIt() {
        publish("{name: api, limit: 0}", 50);
        Map<Boolean, String> sides = new HashMap<>();
        IntStream.range(0, 20)
                .forEach(i ->
                        sides.put(headgate.operations().usage("api", "u" + i).canary(), "u" + i));
        assertThat(sides).hasSize(2);
        for (String key : sides.values()) {
            assertThat(governance.setLimit(ALICE, "api", key, 25L).canaryPercent())
                    .isEqualTo(50);
            assertThat(admitted("api", key, 99)).isEqualTo(25);
        }
        governance.rollback(ALICE, null, null);
        assertThat(api().limit()).isEqualTo(10);
        assertThat(api().keyLimits()).containsKeys(sides.values().toArray(String[]::new));
    }

    @Test
    void beforeAndDuringASaleALimitHoldsAtOnceAndTheSaleKeepsItsTimes() {
        governance.publish(
                ALICE, 0, "rules: [{name: api, limit: 1}]", 100, START.plusSeconds(60), START.plusSeconds(120));
        Release waiting = governance.setLimit(ALICE, "api", "bigco", 100L);
        assertThat(governance.stageOf(waiting)).isEqualTo(Stage.SCHEDULED);
        assertThat(admitted("api", "bigco", 200)).isEqualTo(100);
        assertThat(api().limit()).isEqualTo(10);
        assertThat(governance.changesOf(2).changes().get(0).fields())
                .containsExactly(new FieldChange("overrides.keys.bigco", null, "100"));

        clock.advance(Duration.ofSeconds(60));
        await().atMost(PATIENCE).until(() -> api().limit() == 1);
        governance.setLimit(ALICE, "api", "acme", 3L);
        assertThat(api().limit()).isEqualTo(1);
        clock.advance(Duration.ofSeconds(60));
        await().atMost(PATIENCE).until(() -> api().limit() == 10);
        assertThat(api().keyLimits()).containsKeys("bigco", "acme", "vip");
    }

    @Test
    void aLimitIsNotWrittenIntoAListThatTwoRulesShare() {
        publish(
                "{name: api, overrides: &both {keys: {a: 1}}}, {name: b, limit: 1, per: 1m, by: [user], overrides: *both}",
                100);
        assertThatThrownBy(() -> governance.setLimit(ALICE, "api", "bigco", 5L)).hasMessageContaining("anchors");
    }

    private Rule api() {
        return headgate.limit("api").rule();
    }
}
