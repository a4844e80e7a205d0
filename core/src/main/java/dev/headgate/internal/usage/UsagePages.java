package dev.headgate.internal.usage;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Goes through the keys of one rule that have usage in a period. A disk that fails throws UncheckedIOException. */
public interface UsagePages {
    int PAGE_KEYS = 500;

    /** A ledger that can be read. */
    interface Origin {
        /** Begins with the period that this wall time falls in, or with the one before. */
        UsagePages read(boolean previous, long atMillis);
    }

    record KeyPortion(String key, Portion portion) {}

    /** Completes with some keys, perhaps none; with null at the end. */
    CompletableFuture<@Nullable List<KeyPortion>> next();

    default void close() {}
}
