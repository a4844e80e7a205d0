package dev.headgate.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class FileEditsTest extends OneNode {
    @Test
    void anEditIsAuditedWithoutItsSecrets() throws IOException {
        edit("ban: 1d", "ban: 2d, exempt: {keys: [sk_live_1]}");
        AuditEntry entry = awaitEdit();
        assertThat(entry.author()).startsWith("node ");
        assertThat(entry.summary())
                .startsWith("partner: ban 1d → 2d, exempt.keys.#")
                .doesNotContain("sk_live");
    }

    @Test
    void anEditTakesEffectUnderTheLiveRules() throws IOException {
        publish("{name: api, limit: 3}", 100);
        edit("limit: 10, per: 1h", "limit: 99, per: 2h");
        assertThat(awaitEdit().summary()).isEqualTo("under live rules, api: limit 10 → 99, per 1h → 2h");
        assertThat(headgate.limit("api").rule().per()).hasHours(2);
        assertThat(admitted("api", "bob", 9)).isEqualTo(3);
    }

    @Test
    void aRefusedEditDoesNotShowViewersASecret() throws IOException {
        edit("ban: 1d", "overrides: {keys: {sk_live_1: 1, sk_live_1: 2}}");
        assertThat(awaitProblem()).contains("twice").doesNotContain("sk_live");
        assertThat(governance.audit(0, 1)).isEmpty();
    }

    @Test
    void anEditThatLiveRulesKeptOutTakesEffectOnceTheyAreGone() throws IOException {
        publish("{name: api, algorithm: fixed-window}", 100);
        edit("limit: 10,", "limit: 10, algorithm: token-bucket, burst: 4,");
        assertThat(awaitProblem()).contains("burst");
        governance.rollback(ALICE, null, null);
        awaitEdit();
        assertThat(admitted("api", "bob", 9)).isEqualTo(4);
    }

    @Test
    void aScheduledReleaseThatDoesNotFitIsReportedEarlyAndFollowedOnceTheFileFits() throws IOException {
        governance.publish(ALICE, 0, "rules: [{name: api, algorithm: fixed-window}]", 100, START.plusSeconds(600));
        stop();
        edit("limit: 10,", "limit: 10, algorithm: token-bucket, burst: 4,");
        start();
        assertThat(awaitProblem()).contains("Version 1 does not fit");
        edit("algorithm: token-bucket, burst: 4,", "");
        await().atMost(PATIENCE).until(() -> headgate.operations().version() == 1);
        assertThat(headgate.operations().problems()).isEmpty();
    }

    private AuditEntry awaitEdit() {
        return await().atMost(PATIENCE)
                .until(() -> governance.audit(0, 1), log -> log.stream().anyMatch(it -> it.action() == Action.EDIT))
                .get(0);
    }

    private String awaitProblem() {
        List<String> problems = await().atMost(PATIENCE).until(headgate.operations()::problems, all -> !all.isEmpty());
        return problems.get(0);
    }
}
