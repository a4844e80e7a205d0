package dev.headgate.internal.live;

import dev.headgate.live.AuditEntry;
import dev.headgate.live.Release;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * A node's copy of the latest releases and audit entries. Whenever the log changes, it puts back what the store lacks,
 * and then takes a new copy. Only the executor's thread touches its fields.
 */
final class Backup {
    static final int RELEASES = 20;
    static final int ENTRIES = 200;

    private final Store store;
    private final Executor executor;
    private final Supplier<AuditEntry> note;
    /** By stamp, since versions can repeat after a loss. */
    private final TreeMap<Long, Release> releases = new TreeMap<>();

    private List<String> entries = List.of();
    private String mark = "";
    private boolean busy;

    Backup(Store store, Executor executor, Supplier<AuditEntry> note) {
        this.store = store;
        this.executor = executor;
        this.note = note;
    }

    /** Takes the fingerprint of the store's newest audit entry. A round that fails is repeated at the next call. */
    void follow(String storedMark) {
        if (busy || storedMark.equals(mark)) {
            return;
        }
        busy = true;
        var _ = store.audit(0, ENTRIES)
                .thenComposeAsync(this::readReleases, executor)
                .whenCompleteAsync(
                        (done, failure) -> {
                            busy = false;
                            mark = failure == null ? storedMark : mark;
                        },
                        executor);
    }

    /** Releases are large, so a run of resets does not fetch them again and again. */
    private CompletableFuture<Void> readReleases(List<String> log) {
        List<String> news = new ArrayList<>(log);
        news.removeAll(entries);
        boolean released = Json.readAll(news, AuditEntry.class).stream().anyMatch(entry -> entry.version() != null);
        if (!released && !entries.isEmpty()) {
            return reconcile(log, List.copyOf(releases.values()));
        }
        return store.releases(Long.MAX_VALUE, RELEASES)
                .thenComposeAsync(stored -> reconcile(log, Json.readAll(stored, Release.class)), executor);
    }

    private CompletableFuture<Void> reconcile(List<String> log, List<Release> stored) {
        // These may only have been pushed off the page by newer ones. The store can tell.
        List<Release> absent = new ArrayList<>(releases.values());
        absent.removeAll(stored);
        boolean whole = entries.isEmpty() || log.contains(entries.get(0));
        CompletableFuture<Void> restored = whole && absent.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : store.restore(absent, whole ? List.of() : entries, note.get());
        return restored.thenCompose(done -> whole ? CompletableFuture.completedFuture(log) : store.audit(0, ENTRIES))
                .thenAcceptAsync(mended -> keep(mended, stored), executor);
    }

    private void keep(List<String> log, List<Release> stored) {
        entries = log;
        stored.forEach(release -> releases.put(release.stamp(), release));
        while (releases.size() > RELEASES) {
            releases.pollFirstEntry();
        }
    }
}
