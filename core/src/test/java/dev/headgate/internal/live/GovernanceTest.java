package dev.headgate.internal.live;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.headgate.Headgate;
import dev.headgate.annotations.Algorithm;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.ConflictException;
import dev.headgate.live.Diff;
import dev.headgate.live.Diff.Change;
import dev.headgate.live.Diff.FieldChange;
import dev.headgate.live.Diff.Kind;
import dev.headgate.live.Release;
import dev.headgate.live.Signature;
import dev.headgate.live.StoreException;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GovernanceTest extends OneNode {
    @Test
    void aChangeAndItsRollbackKeepUsage() {
        assertThat(admitted("api", "bob", 4)).isEqualTo(4);
        publish("{name: api, limit: 6}", 100);
        assertThat(admitted("api", "bob", 9)).isEqualTo(2);
        governance.rollback(ALICE, null, null);
        assertThat(admitted("api", "bob", 9)).isEqualTo(4);
    }

    @Test
    void aDiffNamesEachFieldAndWarnsAndChangesNothing() {
        Diff diff = governance.diff("rules: [{name: api, limit: 0, per: 1 minute}, {name: partnr, limit: 5}]", 100);
        assertThat(diff.changes())
                .containsExactly(new Change(
                        "api",
                        Kind.CHANGED,
                        List.of(new FieldChange("limit", "10", "0"), new FieldChange("per", "1h", "1m"))));
        assertThat(String.join("\n", diff.warnings()))
                .contains("'partnr' limits nothing", "rejects every request", "new counters");
        assertThat(admitted("api", "bob", 20)).isEqualTo(10);
        assertThat(history()).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''                                       | write 'rules: []'",
                "'rules: [{name: api, limit: -1}]'        | live rules line 1",
                "'rules: [{name: api, limit: \"${PATH}\"}]' | PATH is not set",
                "'{region: eu, rules: []}'                | only 'rules:'",
                "'rules: [{name: api, paths: [/a], by: [tenant]}]' | tenant"
            })
    void invalidRulesAreRefusedAndLeaveNoTrace(String rules, String cause) {
        assertThatThrownBy(() -> governance.publish(ALICE, 0, rules, 100, null))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(cause);
        assertThat(governance.audit(0, 10)).isEmpty();
        assertThat(admitted("api", "bob", 20)).isEqualTo(10);
    }

    @Test
    void theSlowerOfTwoEditorsIsToldWhoWasFaster() {
        publish("{name: api, limit: 1}", 100);
        assertThatThrownBy(() -> governance.publish(new Signature("bob", "mine"), 0, "rules: []", 100, null))
                .isInstanceOf(ConflictException.class)
                .hasMessageContainingAll("version is 1", "alice");
        assertThat(admitted("api", "bob", 20)).isEqualTo(1);
    }

    @Test
    void aSecondRollbackDoesNotBringTheBadRulesBack() {
        publish("{name: api, limit: 5}", 100);
        publish("{name: api, limit: 0}", 100);
        governance.rollback(ALICE, null, null);
        assertThatThrownBy(() -> governance.rollback(ALICE, null, null)).isInstanceOf(ConflictException.class);
        assertThat(admitted("api", "bob", 20)).isEqualTo(5);
    }

    @Test
    void anyKeptVersionCanBeGoneBackTo() {
        publish("{name: api, limit: 1}", 100);
        publish("{name: api, limit: 2}", 100);
        publish("{name: api, limit: 3}", 100);
        governance.rollback(ALICE, 3L, 1L);
        assertThat(admitted("api", "bob", 20)).isEqualTo(1);
        governance.rollback(ALICE, 4L, 0L);
        assertThat(admitted("api", "carol", 20)).isEqualTo(10);
        assertThatThrownBy(() -> governance.rollback(ALICE, null, 77L)).hasMessageContaining("not in the history");
    }

    @Test
    void aScheduledReleaseStartsAtItsTimeAlsoAfterARestart() {
        governance.publish(ALICE, 0, "rules: [{name: api, limit: 1}]", 100, START.plusSeconds(600));
        stop();
        start();
        clock.advance(Duration.ofSeconds(599));
        assertThat(governance.stageOf(governance.latest())).isEqualTo(Release.Stage.SCHEDULED);
        assertThat(admitted("api", "bob", 20)).isEqualTo(10);
        clock.advance(Duration.ofSeconds(1));
        await().atMost(PATIENCE).until(() -> headgate.limit("api").rule().limit() == 1);
    }

    @Test
    void aStartTimeThatHasPassedIsRefused() {
        assertThatThrownBy(() -> governance.publish(ALICE, 0, "rules: []", 100, START.minusSeconds(3_600)))
                .hasMessageContaining("has passed");
    }

    @Test
    void rulesHistoryAndAuditSurviveARestartAndATornLine() throws IOException {
        publish("{name: api, limit: 1}", 100);
        stop();
        Files.writeString(history().resolve("audit.jsonl"), "{\"format\":1,\"at\":\"20", APPEND);
        start();
        assertThat(admitted("api", "bob", 20)).isEqualTo(1);
        governance.rollback(new Signature("bob", "too\ntight"), 1L, null);
        assertThat(governance.history(Long.MAX_VALUE))
                .extracting(Release::version)
                .containsExactly(2L, 1L);
        assertThat(governance.audit(0, 2))
                .extracting(AuditEntry::author, AuditEntry::action, AuditEntry::reason, AuditEntry::summary)
                .containsExactly(
                        tuple("bob", Action.ROLLBACK, "too\ntight", "undoes version 1; api: limit 1 → 10"),
                        tuple("alice", Action.PUBLISH, "a test", "api: limit 10 → 1"));
    }

    @Test
    void aReleaseInAnotherFormatIsReportedAndLeftAlone() throws IOException {
        publish("{name: api, limit: 1}", 100);
        stop();
        Path release = history().resolve("release-1.json");
        Files.writeString(release, Files.readString(release).replace("\"format\":1", "\"format\":3"));
        start();
        assertThat(headgate.operations().problems()).singleElement().asString().contains("format is 3");
        assertThatThrownBy(() -> publish("{name: api, limit: 2}", 100)).isInstanceOf(StoreException.class);
        assertThat(release).content().contains("\"format\":3");
    }

    @Test
    void withNowhereToKeepItAChangeIsRefused() {
        try (var alone = Headgate.builder()
                .withoutConfig()
                .metrics(new SimpleMeterRegistry())
                .build()) {
            assertThatThrownBy(() -> alone.operations().governance().publish(ALICE, 0, "rules: []", 100, null))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("set history");
        }
    }

    @Test
    void aSecretIsNamedResetAndAuditedOnlyByItsHash() {
        String secret = "sk_live_42";
        String hash = headgate.operations().usage("partner", secret).key();
        assertThatThrownBy(() -> publish("{name: partner, overrides: {keys: {" + secret + ": 4}}}", 100))
                .hasMessageContaining(hash)
                .hasMessageNotContaining(secret);
        publish("{name: partner, overrides: {keys: {'" + hash + "': 4}}}", 100);
        assertThat(admitted("partner", secret, 9)).isEqualTo(4);
        assertThat(headgate.operations().usage("partner", hash).blockedMillis()).isPositive();

        governance.reset(ALICE, "partner", hash);
        assertThat(admitted("partner", secret, 9)).isEqualTo(4);
        assertThat(history().resolve("audit.jsonl"))
                .content()
                .contains(hash, "reset")
                .doesNotContain(secret);
    }

    @Test
    void anOverrideOfByDoesNotRevealTheFilesSecrets() throws IOException {
        stop();
        edit("ban: 1d", "overrides: {keys: {sk_live_1: 9}}, exempt: {keys: [sk_live_2]}");
        start();
        assertThat(governance.diff("rules: [{name: partner, by: [user]}]", 100).toString())
                .contains("api-key")
                .doesNotContain("sk_live");
        publish("{name: partner, by: [user]}", 100);
        assertThat(governance.rulesInForce().get("partner").toString() + governance.audit(0, 1))
                .contains("overrides.keys")
                .doesNotContain("sk_live");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 100})
    void codeThatALiveRuleDoesNotFitStillStarts(int percent) {
        publish("{name: later, algorithm: fixed-window}, {name: api, limit: 20}", percent);
        Rule declared = RequestLimiter.of(headgate.http())
                .engine()
                .book()
                .declare(Rule.named("later")
                        .limit(5)
                        .per("1m")
                        .algorithm(Algorithm.TOKEN_BUCKET)
                        .burst(9)
                        .build());
        assertThat(declared.algorithm()).isEqualTo(Algorithm.TOKEN_BUCKET);
        assertThat(headgate.operations().problems()).singleElement().asString().contains("does not fit", "later");
        governance.rollback(ALICE, null, null);
        assertThat(headgate.operations().problems()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "'ALICE |2001:DB8::7',     alice|2001:db8::/64",
        "alice|2001:db8::/64,      alice|2001:db8::/64",
        "a\\007cb|::ffff:10.0.0.1, a\\007cb|10.0.0.1",
        "|2001:db8::7|10.0.0.1,    |2001:db8::/64|10.0.0.1"
    })
    void aTypedKeyMeansTheKeyThatRequestsCountUnder(String typed, String key) {
        publish("{name: login, limit: 1, per: 1m, by: [user, ip], fold: true}", 100);
        assertThat(headgate.operations().usage("login", typed).key()).isEqualTo(key);
    }
}
