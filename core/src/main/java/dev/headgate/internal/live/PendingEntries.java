package dev.headgate.internal.live;

import dev.headgate.internal.syntax.Words;
import dev.headgate.live.AuditEntry;
import java.lang.System.Logger.Level;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;

/** Writes audit entries of what has happened already, and so keeps those that the store does not take. */
final class PendingEntries {
    private static final System.Logger LOG = System.getLogger(PendingEntries.class.getName());
    private static final int MOST = 100;

    private final Store store;
    private final Queue<AuditEntry> unstored = new ArrayBlockingQueue<>(MOST);

    PendingEntries(Store store) {
        this.store = store;
    }

    /** Completes once the entry is stored, or waits here for {@link #retry}. */
    CompletableFuture<Void> add(AuditEntry entry) {
        return store.append(entry).exceptionally(failure -> {
            while (!unstored.offer(entry)) {
                unstored.poll();
            }
            LOG.log(
                    Level.WARNING,
                    "This is not in the audit log so far: {0}. {1}",
                    Words.quote(entry.summary()),
                    Store.failure(failure).getMessage());
            return null;
        });
    }

    void retry() {
        for (AuditEntry entry : unstored) {
            var _ = store.append(entry).thenRun(() -> unstored.remove(entry));
        }
    }
}
