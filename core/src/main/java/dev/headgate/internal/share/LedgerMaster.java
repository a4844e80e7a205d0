package dev.headgate.internal.share;

import dev.headgate.internal.usage.Changes.Wipe;
import dev.headgate.internal.usage.Portion;
import dev.headgate.internal.usage.UsagePages;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Master} that adds up each key's usage by period. No method blocks.
 *
 * <p>Unlike reports, deposits carry amounts: a month's rows of every node and restart would grow without bound. They are
 * numbered, and the master takes each number once.
 */
public interface LedgerMaster {
    /** Names a rule's ledger, and gives the usual length of its periods. */
    record Account(String ruleId, long perMillis) {}

    /** What has happened to one key, by its text: first the reset, and then the amounts, which may be negative. */
    record Booking(Account account, String key, @Nullable Wipe wipe, List<Portion> portions) {}

    /**
     * One node's bookings for one shard.
     *
     * @param heard the node had obeyed the notices up to here, so its amounts date from after those resets
     */
    record Deposit(long number, long heard, List<Booking> bookings) {}

    /**
     * Adds a deposit, unless the master has it already or lacks the one that is numbered {@code after}.
     *
     * @return the number of the node's last deposit that the master has now, or 0
     */
    CompletableFuture<Long> deposit(int shard, long node, long after, Deposit deposit);

    /** See {@link UsagePages.Origin#read}. */
    UsagePages read(Account account, boolean previous, long atMillis);
}
