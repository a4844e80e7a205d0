package dev.headgate.internal.live;

import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.RuleSet;
import dev.headgate.internal.rule.RuleSpec;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Diff;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Puts edits of the file in force, and in the audit log. An edit does not wait for the store; its entry does. */
final class FileEdits {
    private static final System.Logger LOG = System.getLogger(FileEdits.class.getName());
    private static final int MOST_UNSTORED = 100;

    private final LayeredRules book;
    private final Reviewer reviewer;
    private final Store store;
    private final Function<String, AuditEntry> entryOfSummary;
    private final Queue<AuditEntry> unstored = new ArrayBlockingQueue<>(MOST_UNSTORED);

    FileEdits(LayeredRules book, Reviewer reviewer, Store store, Function<String, AuditEntry> entryOfSummary) {
        this.book = book;
        this.reviewer = reviewer;
        this.store = store;
        this.entryOfSummary = entryOfSummary;
    }

    /** Throws {@link dev.headgate.rule.ConfigException}, and changes nothing, if the rules are invalid. */
    void apply(List<RuleSpec> rules) {
        RuleSet written = reviewer.rulesUnder(RuleText.NONE);
        RuleSet inForce = book.current();
        book.replace(LayeredRules.Layer.FILE, rules);
        List<Diff.Change> changes = reviewer.changes(written, reviewer.rulesUnder(RuleText.NONE));
        if (changes.isEmpty()) {
            return;
        }
        boolean overridden = !changes.equals(reviewer.changes(inForce, book.current()));
        AuditEntry entry = entryOfSummary.apply((overridden ? "under live rules, " : "") + Reviewer.summary(changes));
        while (!unstored.offer(entry)) {
            unstored.poll();
        }
        var unused = append(entry).exceptionally(failure -> {
            LOG.log(
                    Level.WARNING,
                    "An edit is in force, but not in the audit log so far. {0}",
                    Store.failure(failure).getMessage());
            return null;
        });
    }

    /** Tries again to store the entries that could not be. */
    void retry() {
        for (AuditEntry entry : unstored) {
            var unused = append(entry);
        }
    }

    private CompletableFuture<Void> append(AuditEntry entry) {
        return store.append(entry).thenRun(() -> unstored.remove(entry));
    }
}
