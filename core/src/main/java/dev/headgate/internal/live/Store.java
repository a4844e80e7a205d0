package dev.headgate.internal.live;

import dev.headgate.internal.syntax.Causes;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Release;
import dev.headgate.live.StoreException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Keeps releases, blocks and the audit log, as JSON. */
public interface Store {
    /** How many releases are kept. The audit log has no bound. */
    int KEPT_RELEASES = 100;

    int LONGEST_WAIT_SECONDS = 5;

    /** Waits for a store's answer, for five seconds at most. */
    static <T> T await(CompletionStage<T> answer) {
        CompletableFuture<T> future = answer.toCompletableFuture();
        try {
            return future.get(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("The wait for Redis was interrupted");
        } catch (TimeoutException e) {
            throw new StoreException("Redis did not answer in " + LONGEST_WAIT_SECONDS + " s");
        } catch (ExecutionException e) {
            throw failure(e);
        }
    }

    /** Takes the exception with which a stage wraps a store's failure. */
    static StoreException failure(Throwable wrapper) {
        if (wrapper.getCause() instanceof StoreException own) {
            return own;
        }
        String words = Causes.of(wrapper);
        return words.contains("Redis") ? new StoreException(words) : new StoreException("Redis failed", wrapper);
    }

    /** Passes on the releases that any node stores from now on. They may be lost or repeated. Must not block. */
    default void listen(Consumer<String> listener) {}

    /** Stores a release and its audit entry together, if the latest release has this stamp; 0 stands for none. */
    CompletableFuture<Boolean> commit(long latestStamp, Release release, AuditEntry entry);

    /** Passes on each {@link BlockChange} that any node stores from now on, in the same way. */
    default void listenForBlocks(Consumer<String> listener) {}

    /** Stores a change and its audit entry together, if the blocks have the mark that it is based on. */
    CompletableFuture<Boolean> commit(BlockChange change, AuditEntry entry);

    /** Returns the mark of the blocks, and then their rows, which may be left out if the mark is the known one. */
    CompletableFuture<List<String>> blocks(String knownMark);

    /** Adds an entry. A call that has failed may be repeated. */
    CompletableFuture<Void> append(AuditEntry entry);

    /**
     * Puts back those of these earlier releases and audit entries that a store shared by a fleet has lost.
     *
     * @param entries a stretch of the audit log, newest first
     * @param note is appended if any entry was missing
     */
    default CompletableFuture<Void> restore(Collection<Release> releases, List<String> entries, AuditEntry note) {
        return CompletableFuture.completedFuture(null);
    }

    /** Returns the releases whose versions are below {@code before}, newest first. */
    CompletableFuture<List<String>> releases(long before, int limit);

    /** Returns audit entries, newest first. */
    CompletableFuture<List<String>> audit(int skip, int limit);
}
