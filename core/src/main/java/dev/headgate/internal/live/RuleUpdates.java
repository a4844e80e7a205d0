package dev.headgate.internal.live;

import dev.headgate.config.Settings;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.config.ConfigSource;
import dev.headgate.internal.engine.Blocks;
import dev.headgate.internal.engine.KeyView;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Governance;
import dev.headgate.live.Signature;
import dev.headgate.live.StoreException;
import dev.headgate.time.Clock;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a node's rules and blocks in step with its file and with the store. Applications use {@link Governance}. */
public final class RuleUpdates {
    /**
     * What the node lends to it.
     *
     * @param name stands for the node in the audit log
     * @param thread the one thread that reads files and compiles rules
     * @param keys finds a key by a rule's name and the key's text form
     */
    public record NodeServices(
            String name,
            Clock clock,
            Executor thread,
            BiFunction<String, String, KeyView> keys,
            Blocks blocks,
            Runnable onChange) {}

    private final NodeServices node;
    private final LayeredRules book;
    private final LiveRules live;
    private final BlockList blocks;
    private final Governance governance;
    private final Backup backup;
    private final PendingEntries pending;
    private final @Nullable FileWatcher watcher;
    private long triedUnder;

    /** Starts listening to the fleet's store. Without one, history is kept on disk. */
    public RuleUpdates(
            NodeServices node, LayeredRules book, Settings settings, ConfigFile file, @Nullable Store shared) {
        this.node = node;
        this.book = book;
        ConfigSource source = file.source();
        Store store = shared != null ? shared : new DiskStore(file.history(settings));
        var reviewer = new Reviewer(book, settings.dimensions());
        book.identifyKeysBy(reviewer::identity);
        pending = new PendingEntries(store);
        live = new LiveRules(book, store, node);
        blocks = new BlockList(store, node);
        governance = new AuditedGovernance(live, blocks, store, pending, reviewer, node.keys());
        backup = new Backup(
                store,
                node.thread(),
                () -> entry(
                        Action.RESTORE,
                        "The store had lost audit entries",
                        "Put back from this node's copy of the last " + Backup.ENTRIES));
        var edits = new FileEdits(book, reviewer, summary -> {
            var _ = pending.add(entry(Action.EDIT, "Its file was edited", summary));
        });
        watcher = source == null ? null : new FileWatcher(file, source, edits::apply);
    }

    public Governance governance() {
        return governance;
    }

    /** The version of the live rules in force; 0 if there is none. */
    public long version() {
        return live.version();
    }

    /** Why an edit of the file, or the latest release, is not in force. */
    public List<String> problems() {
        return Stream.of(watcher == null ? null : watcher.problem(), live.problem(), book.misfit())
                .filter(Objects::nonNull)
                .toList();
    }

    /** Takes on the stored release and blocks before the first request, if the store answers. */
    public void catchUp() {
        try {
            Store.await(CompletableFuture.allOf(live.catchUp(), blocks.catchUp()));
        } catch (StoreException e) {
            System.getLogger(RuleUpdates.class.getName())
                    .log(Level.WARNING, "Starting without the live rules or the blocks. {0}", e.getMessage());
        }
    }

    /** Starts or ends a release that is due, and looks at the file. What one of them kept out is tried again when it changes. */
    public void tick() {
        live.tick();
        if (watcher == null) {
            return;
        }
        if (triedUnder != live.enactments()) {
            triedUnder = live.enactments();
            watcher.retry();
        }
        if (watcher.look()) {
            live.retry();
            node.onChange().run();
        }
    }

    /** Stores the audit entries that had to wait, and clears away blocks that have ended. */
    public void flush() {
        blocks.sweep();
        pending.retry();
    }

    /** Takes the stamp of the store's latest release and the marks of its log and blocks, and mends either side's gaps. */
    public void compare(long releaseStamp, String auditMark, String blocksMark) {
        blocks.compare(blocksMark);
        // The latest release first: the earlier ones go back only below it.
        var _ = live.compare(releaseStamp).thenRunAsync(() -> backup.follow(auditMark), node.thread());
    }

    private AuditEntry entry(Action action, String reason, String summary) {
        return LiveRules.entry(live.now(), new Signature(node.name(), reason), action, null, summary);
    }
}
