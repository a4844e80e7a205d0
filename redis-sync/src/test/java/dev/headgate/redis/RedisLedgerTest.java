package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.internal.share.LedgerMaster.Account;
import dev.headgate.internal.share.LedgerMaster.Booking;
import dev.headgate.internal.share.LedgerMaster.Deposit;
import dev.headgate.internal.usage.Changes.Wipe;
import dev.headgate.internal.usage.Portion;
import dev.headgate.internal.usage.UsagePages;
import dev.headgate.internal.usage.UsagePages.KeyPortion;
import dev.headgate.testbed.RedisServer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The periods lie in the year 2100, so that none of them expires. */
class RedisLedgerTest extends LinkFixture {
    private static final Account PLAN =
            new Account("plan 1", Duration.ofDays(30).toMillis());

    private final RedisServer redis = redis();
    private final RedisLedger ledger = new RedisLedger(link(s -> s.master(redis.uri())), new KeyNames("test"), 16);

    private static long millis(LocalDate day) {
        return day.atStartOfDay().toInstant(ZoneOffset.UTC).toEpochMilli();
    }

    private static Portion month(String first, long used) {
        LocalDate day = LocalDate.parse(first);
        return new Portion(millis(day), millis(day.plusMonths(1)), millis(day.plusMonths(2)), used);
    }

    private static Booking booking(String key, Portion... portions) {
        return new Booking(PLAN, key, null, List.of(portions));
    }

    private long deposit(long node, long after, long number, long heard, Booking... bookings) {
        return ledger.deposit(3, node, after, new Deposit(number, heard, List.of(bookings)))
                .join();
    }

    private List<KeyPortion> read(boolean previous, String day) {
        UsagePages pages = ledger.read(PLAN, previous, millis(LocalDate.parse(day)));
        List<KeyPortion> all = new ArrayList<>();
        for (List<KeyPortion> page; (page = pages.next().join()) != null; ) {
            all.addAll(page);
        }
        return all;
    }

    @Test
    void aDepositCountsOnceAndOnlyAfterTheOneBeforeIt() {
        Booking five = booking("ann", month("2100-01-01", 5));

        assertThat(deposit(1, 0, 1, 0, five)).isEqualTo(1);
        assertThat(deposit(1, 0, 1, 0, five)).isEqualTo(1);
        assertThat(deposit(1, 2, 3, 0, five)).isEqualTo(1);
        assertThat(deposit(2, 0, 1, 0, five)).isEqualTo(1);

        assertThat(read(false, "2100-01-20")).containsExactly(new KeyPortion("ann", month("2100-01-01", 10)));
    }

    @Test
    void usageFromBeforeAResetDoesNotCountWhenItArrivesAfterIt() {
        var wipe = new Wipe(millis(LocalDate.parse("2100-02-10")), 50);
        deposit(1, 0, 1, 49, booking("ann", month("2100-01-01", 100), month("2100-02-01", 200)));

        deposit(1, 1, 2, 50, new Booking(PLAN, "ann", wipe, List.of(month("2100-02-01", 1))));
        deposit(2, 0, 1, 49, booking("ann", month("2100-01-01", 10), month("2100-02-01", 20)));
        deposit(2, 1, 2, 50, new Booking(PLAN, "ann", wipe, List.of(month("2100-02-01", 2))));

        assertThat(read(false, "2100-02-11")).containsExactly(new KeyPortion("ann", month("2100-02-01", 3)));
        assertThat(read(true, "2100-02-11")).containsExactly(new KeyPortion("ann", month("2100-01-01", 110)));
    }

    @Test
    void eachKeyIsReadInItsOwnPeriodsWhateverItsBillingDay() {
        for (int day = 1; day <= 28; day++) {
            LocalDate first = LocalDate.of(2100, 1, day);
            deposit(
                    day,
                    0,
                    1,
                    0,
                    IntStream.range(0, 4)
                            .mapToObj(i -> booking(
                                    "from" + first.getDayOfMonth(),
                                    month(first.plusMonths(i).toString(), i + 1)))
                            .toArray(Booking[]::new));
        }

        for (int day = 1; day <= 31; day += 3) {
            int today = day;
            String date = LocalDate.of(2100, 3, day).toString();
            for (boolean previous : new boolean[] {false, true}) {
                assertThat(read(previous, date)).hasSize(28).allSatisfy(line -> {
                    boolean renewed = Integer.parseInt(line.key().substring(4)) <= today;
                    assertThat(line.portion().used()).isEqualTo((renewed ? 3 : 2) - (previous ? 1 : 0));
                });
            }
        }
    }

    /** The small version of {@code scripts/bench usage}. It counts work, since a busy machine says nothing of time. */
    @Test
    void noCommandOfAnExportTouchesMoreThanAPageAndEverythingExpires() {
        for (int number = 1; number <= 6; number++) {
            deposit(
                    1,
                    number - 1,
                    number,
                    0,
                    IntStream.range(200 * number, 200 * number + 200)
                            .mapToObj(i -> booking("customer" + i, month("2100-01-01", i)))
                            .toArray(Booking[]::new));
        }
        redis.command("CONFIG", "RESETSTAT");

        assertThat(read(false, "2100-01-20")).hasSize(1200).doesNotHaveDuplicates();
        assertThat(redis.info("cmdstat_mget")).startsWith("calls=3,");
        assertThat(redis.info("db0")).startsWith("keys=1202,expires=1202,");
    }

    /** Never rewrite ledger-1.redis: a new format gets a migration and a file of its own. */
    @Test
    void theFirstFormatOpensAndGoesOn() throws Exception {
        StoredFormatTest.load(
                redis, Path.of(getClass().getResource("ledger-1.redis").toURI()));

        assertThat(deposit(1, 1, 2, 50, booking("ann", month("2100-02-01", 1000))))
                .as("a repeat")
                .isEqualTo(2);
        deposit(2, 0, 1, 49, booking("ann", month("2100-02-01", 1000))); // from before the stored reset
        deposit(1, 2, 3, 50, booking("ann", month("2100-02-01", 4)));

        assertThat(read(true, "2100-02-20"))
                .containsExactlyInAnyOrder(
                        new KeyPortion("ann", month("2100-01-01", 100)),
                        new KeyPortion("zoë|#AAAAAAAAAAAAAAAAAAAA", month("2100-01-15", 5_000_000_000L)));
        assertThat(read(false, "2100-02-20")).containsExactly(new KeyPortion("ann", month("2100-02-01", 7)));
    }
}
