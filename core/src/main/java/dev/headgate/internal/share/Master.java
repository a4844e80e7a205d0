package dev.headgate.internal.share;

import dev.headgate.config.RedisSettings;
import dev.headgate.rule.ConfigException;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The keeper of the global windows, as a node sees it. No method blocks. Messages may be lost, repeated or late.
 * Each shard is a master of its own, with its own members and notices.
 */
public interface Master extends AutoCloseable {
    /** Opens a master; found by {@link ServiceLoader}. */
    interface Provider {
        /** Returns at once, whether or not Redis is up. */
        Master open(RedisSettings settings);
    }

    /** Fails a call that has not run, because its shard is moving to another server. */
    final class TryAgain extends RuntimeException {
        private static final long serialVersionUID = 1;

        public TryAgain(String message) {
            super(message, null, false, false);
        }
    }

    /** Opens the master that the settings name. */
    static Master open(RedisSettings settings) {
        return ServiceLoader.load(Provider.class, Master.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new ConfigException(
                        "redis: is configured, but dev.headgate:headgate-redis-sync is not on the class path"))
                .open(settings);
    }

    /** Returns the number of shards, on which all nodes agree. */
    int shards();

    /** Passes on all notices and totals from now on. Completes when the first attempt to connect has ended, either way. */
    CompletableFuture<Void> listen(Consumer<Notice> listener, Consumer<Totals> totals);

    /** Joins, stays in or leaves a shard. */
    CompletableFuture<Beat.Roster> beat(Beat beat);

    /** Reports usage and asks for shares. */
    CompletableFuture<Report.Receipt> report(Report report);

    /** Returns where it adds up usage by period, if it does. */
    default @Nullable LedgerMaster ledgers() {
        return null;
    }

    /** Returns the fleet's marks of thresholds, if this master keeps any. */
    default @Nullable Marks marks() {
        return null;
    }

    /** Returns what is known to be wrong with the master's set-up, though it may answer, and how to mend it. */
    default @Nullable String problem() {
        return null;
    }

    @Override
    void close();
}
