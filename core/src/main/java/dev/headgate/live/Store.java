package dev.headgate.live;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Keeps releases and the audit log, as JSON. */
public interface Store {
    /** How many releases are kept. The audit log has no bound. */
    int KEPT_RELEASES = 100;

    /** Passes on the releases that any node stores from now on. They may be lost or repeated. Must not block. */
    default void listen(Consumer<String> listener) {}

    /** Stores a release and its audit entry together, if the latest release has this stamp; 0 stands for none. */
    CompletableFuture<Boolean> commit(long latestStamp, Release release, AuditEntry entry);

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
