package dev.headgate.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.headgate.http.Reply;
import dev.headgate.internal.http.FakeRequest;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Governance;
import dev.headgate.live.Governance.Block;
import dev.headgate.live.StoreException;
import dev.headgate.rule.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class BlocksTest extends OneNode {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration DAY = Duration.ofDays(1);

    @Test
    void aKeyIsRefusedUntilItsTimeIsUpAndSpendsNothing() {
        assertThat(admitted("api", "bob", 3)).isEqualTo(3);
        governance.blockKey(ALICE, "api", "bob", MINUTE);

        assertThat(waitOf("api", "bob")).isEqualTo(MINUTE);
        assertThat(headgate.tryAcquire("api", "bob", 0).allowed()).isFalse();
        assertThat(headgate.limit("api").quota("bob").remaining()).isZero();
        assertThat(headgate.operations().usage("api", "bob").blockedMillis()).isEqualTo(60_000);
        assertThat(admitted("api", "carol", 1) + admitted("partner", "bob", 1)).isEqualTo(2);
        clock.advance(MINUTE.minusMillis(1));
        assertThat(waitOf("api", "bob")).isEqualTo(Duration.ofMillis(1));
        clock.advance(Duration.ofMillis(1));
        assertThat(admitted("api", "bob", 10)).isEqualTo(7);
        assertThat(governance.blocks()).isEmpty();
    }

    @Test
    void aSecretIsStoredAsItsHashAndLiftedByEither() throws IOException {
        governance.blockKey(ALICE, "partner", "sk_live_4242", HOUR);
        assertThat(Files.readString(history().resolve("blocks.jsonl")) + governance.audit(0, 9))
                .doesNotContain("sk_live_4242");
        assertThat(admitted("partner", "sk_live_4242", 1)).isZero();
        governance.liftKey(ALICE, "partner", governance.blocks().get(0).key());
        assertThat(admitted("partner", "sk_live_4242", 1)).isOne();

        governance.blockKey(ALICE, "partner", "sk_live_4242", HOUR);
        governance.liftKey(ALICE, "partner", "sk_live_4242");
        assertThat(admitted("partner", "sk_live_4242", 1)).isOne();
    }

    @Test
    void blocksAndLiftsOutlastARestartAndAreAudited() {
        governance.blockKey(ALICE, "api", "a\\007cb", HOUR);
        governance.blockRanges(ALICE, List.of("203.0.113.0/24", "2001:db8::/32"), DAY);
        governance.liftRanges(ALICE, List.of("2001:DB8:0::/32"));
        headgate.close();
        start();

        assertThat(waitOf("api", "a|b")).isEqualTo(HOUR);
        assertThat(retryAfter("203.0.113.7")).isEqualTo("86400");
        assertThat(retryAfter("2001:db8::1")).isNull();
        assertThat(governance.audit(0, 9))
                .extracting(AuditEntry::action, AuditEntry::author, AuditEntry::summary)
                .containsExactly(
                        tuple(Action.LIFT, "alice", "2001:db8::/32"),
                        tuple(Action.BLOCK, "alice", "for 1d: 2 ranges: 203.0.113.0/24, 2001:db8::/32"),
                        tuple(Action.BLOCK, "alice", "for 1h: key \"a\\007cb\" of api"));
    }

    @Test
    void aKeyStaysBlockedThroughResetsExemptionsShadowModeAndCanaries() {
        governance.blockKey(ALICE, "api", "bob", HOUR);
        governance.reset(ALICE, "api", "bob");
        assertThat(waitOf("api", "bob")).isEqualTo(HOUR);
        for (String change : List.of("exempt: {keys: [bob]}", "mode: shadow", "pace: 10m", "limit: 99")) {
            publish("{name: api, " + change + "}", change.startsWith("limit") ? 50 : 100);
            assertThat(waitOf("api", "bob")).as(change).isEqualTo(HOUR);
        }
    }

    @Test
    void aBlockIsLiftedAfterItsRuleHasGone() {
        publish("{name: brief, limit: 1, per: 1h, by: [user]}", 100);
        governance.blockKey(ALICE, "brief", "bob", HOUR);
        publish("", 100);
        governance.liftKey(ALICE, "brief", "bob");
        assertThat(governance.blocks()).isEmpty();
    }

    @Test
    void theWaitIsThatOfWhateverLastsLongest() {
        admitted("partner", "banned", 3);
        governance.blockKey(ALICE, "partner", "banned", MINUTE);
        assertThat(waitOf("partner", "banned")).isGreaterThanOrEqualTo(DAY);

        var both = headgate.limits("api", "partner").by("user", "api-key");
        admitted("api", "spent", 10);
        governance.blockKey(ALICE, "partner", "long", DAY);
        governance.blockKey(ALICE, "partner", "short", MINUTE);
        governance.blockKey(ALICE, "api", "brief", MINUTE);
        assertThat(both.tryAcquire("spent", "long").retryAfter()).isEqualTo(DAY);
        assertThat(both.tryAcquire("brief", "long").retryAfter()).isEqualTo(DAY);
        assertThat(both.tryAcquire("spent", "short").retryAfter()).isGreaterThanOrEqualTo(HOUR);
        assertThat(both.tryAcquire("brief", "banned").retryAfter()).isGreaterThanOrEqualTo(DAY);
    }

    @Test
    void aRangesWaitCoversWiderRangesSpentLimitsAndBlockedKeys() {
        publish("{name: site, paths: [/*], limit: 1, per: 2h, by: [ip]}", 100);
        assertThat(retryAfter("10.1.0.1")).isNull();
        governance.blockRanges(ALICE, List.of("10.1.0.0/16"), MINUTE);
        governance.blockRanges(ALICE, List.of("10.0.0.0/8"), HOUR);
        governance.blockKey(ALICE, "site", "10.1.0.2", DAY);

        assertThat(Long.parseLong(retryAfter("10.1.0.1"))).isBetween(7_200L, 7_201L);
        assertThat(retryAfter("10.1.0.2")).isEqualTo("86400");
        assertThat(retryAfter("10.1.0.3")).isEqualTo("3600");
        governance.liftRanges(ALICE, List.of("10.0.0.0/8"));
        assertThat(retryAfter("10.1.0.3")).isEqualTo("60");
        clock.advance(MINUTE);
        assertThat(retryAfter("10.1.0.3")).isNull();
    }

    @Test
    void spellingsOfARangeAreOneBlockAndSpellingsOfAClientAreAllRefused() {
        governance.blockRanges(ALICE, List.of("203.0.113.0/24", "192.0.2.1/32"), DAY);
        governance.blockRanges(ALICE, List.of(" ::ffff:203.0.113.0/120", "192.0.2.1"), MINUTE);

        assertThat(governance.blocks()).map(Block::range).containsExactly("192.0.2.1", "203.0.113.0/24");
        assertThat(List.of("203.0.113.0", "203.0.113.255", "::ffff:203.0.113.7", "64:ff9b::203.0.113.7", "192.0.2.1"))
                .map(this::retryAfter)
                .containsOnly("60");
        assertThat(List.of("203.0.112.255", "203.0.114.0", "192.0.2.2", "2001:db8::1"))
                .map(this::retryAfter)
                .containsOnlyNulls();
    }

    @Test
    void whatHasEndedLeavesTheFileAtTheNextChange() throws IOException {
        governance.blockRanges(ALICE, List.of("10.0.0.1", "10.0.0.2"), MINUTE);
        governance.liftRanges(ALICE, List.of("10.0.0.1"));
        clock.advance(MINUTE);
        governance.blockRanges(ALICE, List.of("10.0.0.3"), MINUTE);

        assertThat(Files.readString(history().resolve("blocks.jsonl")))
                .contains("10.0.0.3")
                .doesNotContain("10.0.0.1", "10.0.0.2");
    }

    @Test
    void badInputIsRefusedAndLeavesNoTrace() {
        publish("{name: pair, limit: 1, per: 1h, by: [tenant, ip]}", 100);
        refuses("from 1s to 366d", () -> governance.blockKey(ALICE, "api", "bob", Duration.ZERO));
        refuses("from 1s to 366d", () -> governance.blockRanges(ALICE, List.of("10.0.0.1"), Duration.ofDays(367)));
        refuses("did you mean 'api'", () -> governance.blockKey(ALICE, "apii", "bob", HOUR));
        refuses("limit of 8192", () -> governance.blockKey(ALICE, "api", "k".repeat(8_193), HOUR));
        refuses("one part for each", () -> governance.blockKey(ALICE, "pair", "acme", HOUR));
        refuses("block it as a range", () -> governance.blockKey(ALICE, "pair", "acme|10.0.0.0/8", HOUR));
        refuses("is ambiguous", () -> governance.blockRanges(ALICE, List.of("10.0.0.1", "10.0.0.1/8"), HOUR));
        refuses("1 to 1000 at once", () -> governance.blockRanges(ALICE, List.of(), HOUR));
        refuses("1 to 1000 at once", () -> governance.blockRanges(ALICE, ranges(0, 1_001), HOUR));
        refuses("no block of exactly '10.0.0.1'", () -> governance.liftRanges(ALICE, List.of("10.0.0.1")));
        refuses("no block of exactly 'bob' under api", () -> governance.liftKey(ALICE, "api", "bob"));

        assertThat(governance.blocks()).isEmpty();
        assertThat(governance.audit(0, 9)).hasSize(1);
    }

    @Test
    void aFullListTakesNoMoreButCanStillBeChanged() throws IOException {
        String row =
                "{\"format\":1,\"keptUntil\":\"%1$s\",\"block\":{\"rule\":\"api\",\"key\":\"k%%d\",\"author\":\"a\",\"reason\":\"r\",\"at\":\"%2$s\",\"until\":\"%1$s\"}}"
                        .formatted(START.plus(DAY), START);
        Files.write(
                Files.createDirectories(history()).resolve("blocks.jsonl"),
                IntStream.rangeClosed(0, Governance.MOST_BLOCKS)
                        .mapToObj(i -> i == 0 ? "17" : row.formatted(i))
                        .toList());

        refuses("20001 blocks, and the limit is 20000", () -> governance.blockRanges(ALICE, ranges(0, 1), HOUR));
        governance.blockKey(ALICE, "api", "k1", MINUTE);
        clock.advance(MINUTE);
        governance.blockRanges(ALICE, ranges(0, 1), HOUR);
        assertThat(governance.blocks()).hasSize(Governance.MOST_BLOCKS);
    }

    @Test
    void aBlockThatCannotBeAuditedIsNotMade() throws IOException {
        Files.createDirectories(history().resolve("audit.jsonl"));

        assertThatThrownBy(() -> governance.blockKey(ALICE, "api", "bob", HOUR)).isInstanceOf(StoreException.class);
        assertThat(admitted("api", "bob", 1)).isOne();
    }

    private static List<String> ranges(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> "10." + i / 256 + "." + i % 256 + ".0/24")
                .toList();
    }

    private static void refuses(String why, ThrowingCallable change) {
        assertThatThrownBy(change).isInstanceOf(ConfigException.class).hasMessageContaining(why);
    }

    private Duration waitOf(String rule, String key) {
        return headgate.tryAcquire(rule, key).retryAfter();
    }

    /** Null if a request from the address passes. */
    private String retryAfter(String address) {
        Reply reply = headgate.http().begin(FakeRequest.get("/").from(address)).decide();
        return reply == null ? null : reply.headers().get("Retry-After");
    }
}
