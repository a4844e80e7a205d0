package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headgate.Headgate;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Governance;
import dev.headgate.live.Release;
import dev.headgate.live.Signature;
import dev.headgate.rule.Rule;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opens stored releases. Never rewrite the data sets. Release 0.1.0 wrote those of format 1: live overrides that replace
 * the file's, a canary, its rollback, a reset, and a sale that starts in the year 2100.
 */
class StoredReleasesTest {
    private static final String RULES =
            "rules: [{name: api, limit: 60, per: 1h, by: [user], overrides: {keys: {vip: 5000}}, exempt: {keys: [monitor]}}]";
    private static final Signature OPS = new Signature("ops", "a test");
    private static final Instant SALE = Instant.parse("2100-01-01T00:00:00Z");

    @TempDir
    Path history;

    private final Resources resources = new Resources();
    private Headgate headgate;
    private Governance governance;

    @AfterEach
    void close() {
        resources.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"format-1-history", "format-1-releases.redis"})
    void whatFormat1ReplacedStaysReplacedUntilItIsPublishedAgain(String data) throws Exception {
        open(data, 4);
        assertThat(governance.audit(0, 10))
                .extracting(AuditEntry::action, AuditEntry::author, AuditEntry::reason)
                .containsExactly(
                        tuple(Action.PUBLISH, "ada", "the sale"),
                        tuple(Action.RESET, "cy", "ticket 42"),
                        tuple(Action.ROLLBACK, "bob", "too tight"),
                        tuple(Action.PUBLISH, "bob", "try less"),
                        tuple(Action.PUBLISH, "ada", "only bigco is special"));
        assertThat(governance.history(Long.MAX_VALUE))
                .extracting(Release::canaryPercent)
                .containsExactly(100, 100, 10, 100);
        assertThat(governance.latest().startsAt()).isEqualTo(SALE);
        assertThat(api().keyLimits()).isEqualTo(Map.of("bigco", 100L));
        assertThat(api().exemptKeys()).isEmpty();
        assertThat(governance.changesOf(1).toString()).contains("overrides.keys.vip, before=5000, after=null");

        governance.setLimit(OPS, "api", "acme", 7L);
        assertThat(api().keyLimits()).isEqualTo(Map.of("bigco", 100L, "acme", 7L));
        governance.promote(OPS, 5, 100);
        assertThat(api().keyLimits()).isEqualTo(Map.of("vip", 5000L, "acme", 7L));
        String first = governance.rollback(OPS, 6L, 1L).rules();
        assertThat(api().keyLimits()).isEqualTo(Map.of("bigco", 100L));

        assertThat(governance.diff(first, 100).warnings())
                .singleElement()
                .asString()
                .contains("'name: off'");
        governance.publish(OPS, 7, first, 100, null);
        assertThat(api().keyLimits()).isEqualTo(Map.of("bigco", 100L, "vip", 5000L));
        assertThat(governance.rollback(OPS, null, null).format()).isEqualTo(1);
        assertThat(api().keyLimits()).isEqualTo(Map.of("bigco", 100L));
    }

    /** A node of 0.1.0 reads format 1, ignores members that it does not know, and leaves any other format alone. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "1 limit: 5",
                "1 overrides: {keys: {vip: 5000, bigco: 100}, plans: {}}",
                "2 overrides: {keys: {bigco: 100}}",
                "2 overrides: {keys: {vip: off}}",
                "2 exempt: {keys: [ci]}"
            })
    void onlyWhatAnOlderNodeWouldMisreadIsOfFormat2(String formatAndFields) {
        start("history: " + history, 0);
        String rules = "rules: [{name: api, " + formatAndFields.substring(2) + "}]";
        assertThat(governance.publish(OPS, 0, rules, 100, null).format()).hasToString(formatAndFields.substring(0, 1));
        assertThat(governance.publish(OPS, 1, "rules: []", 100, null, SALE).format())
                .isEqualTo(2);
        assertThat(governance.rollback(OPS, null, 0L).format()).isEqualTo(1);
        assertThat(governance.audit(0, 10)).extracting(AuditEntry::format).containsOnly(1);
    }

    @Test
    void aKeysLimitKeepsThoseOfTheFileAlsoInTextThatReplaces() throws Exception {
        Path stored = Path.of(
                getClass().getResource("format-1-history/release-1.json").toURI());
        Files.writeString(
                history.resolve("release-1.json"),
                Files.readString(stored).replace("overrides: {keys: {bigco: 100}}", "limit: 9"));
        start("history: " + history, 1);
        governance.setLimit(OPS, "api", "acme", 7L);
        assertThat(api().keyLimits()).isEqualTo(Map.of("vip", 5000L, "acme", 7L));
        assertThat(api().exemptKeys()).isEmpty();
    }

    @Test
    void format2Opens() throws Exception {
        open("format-2-history", 2);
        assertThat(governance.latest().endsAt()).isEqualTo(SALE);
        assertThat(api().limit()).isEqualTo(600);
        assertThat(api().keyLimits()).isEqualTo(Map.of("bigco", 100L, "vip", 5000L));
        assertThat(api().exemptKeys()).isEmpty();
    }

    private void open(String name, long version) throws Exception {
        Path data = Path.of(getClass().getResource(name).toURI());
        if (Files.isDirectory(data)) {
            try (Stream<Path> files = Files.list(data)) {
                for (Path file : files.toList()) {
                    Files.copy(file, history.resolve(file.getFileName()));
                }
            }
            start("history: " + history, version);
        } else {
            RedisServer redis = resources.add(RedisServer.start());
            StoredFormatTest.load(redis, data);
            start("redis: {master: '" + redis.uri() + "', namespace: stored, slowCall: 2s}", version);
        }
    }

    private void start(String store, long version) {
        headgate = resources.add(Headgate.builder()
                .configText(store + "\n" + RULES)
                .metrics(new SimpleMeterRegistry())
                .build());
        governance = headgate.operations().governance();
        Poll.until("the node has the rules", () -> headgate.operations().version() == version);
    }

    private Rule api() {
        return headgate.limit("api").rule();
    }
}
