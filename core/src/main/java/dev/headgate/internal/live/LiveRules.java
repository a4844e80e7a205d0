package dev.headgate.internal.live;

import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Release;
import dev.headgate.live.Release.Stage;
import dev.headgate.live.Signature;
import dev.headgate.live.StoreException;
import dev.headgate.rule.ConfigException;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps the latest release in force on this node, and the store in step with it. */
final class LiveRules {
    private static final System.Logger LOG = System.getLogger(LiveRules.class.getName());

    private static final int LONGEST_SUMMARY = 2_000;
    private static final int LONGEST_SUMMARY_OF_RULES = 10_000;
    private static final Release NONE = new Release(
            Json.FORMAT,
            0,
            Action.PUBLISH,
            "",
            "",
            Instant.EPOCH,
            Instant.EPOCH,
            null,
            Release.ALL_KEYS,
            RuleText.NONE.yaml(),
            RuleText.NONE.yaml(),
            true,
            true,
            null);

    private final LayeredRules book;
    private final Store store;
    private final RuleUpdates.NodeServices node;
    private Stage stage = Stage.FULL;
    private boolean refused;
    private volatile Release latest = NONE;
    private volatile long version;
    private long enactments;
    private volatile @Nullable String problem;

    /** Starts listening to the store. Compiling is too slow for the threads that deliver releases. */
    LiveRules(LayeredRules book, Store store, RuleUpdates.NodeServices node) {
        this.book = book;
        this.store = store;
        this.node = node;
        store.listen(json -> node.thread().execute(() -> hear(List.of(json))));
    }

    static AuditEntry entry(Instant at, Signature by, Action action, @Nullable Long version, String summary) {
        int longest = version != null || action == Action.EDIT ? LONGEST_SUMMARY_OF_RULES : LONGEST_SUMMARY;
        String bounded = summary.length() > longest ? summary.substring(0, longest) + "…" : summary;
        return new AuditEntry(Json.FORMAT, at, by.author(), action, by.reason(), version, bounded);
    }

    /** Changes whenever other live rules come into force. */
    synchronized long enactments() {
        return enactments;
    }

    /** The version in force; 0 if there is none. */
    long version() {
        return version;
    }

    /** Why the latest release is not in force, if so. */
    @Nullable
    String problem() {
        return problem;
    }

    /** Takes the store's release if it is newer, and puts this node's back if the store has lost it. */
    CompletableFuture<Void> catchUp() {
        return store.releases(Long.MAX_VALUE, 1).thenComposeAsync(this::reconcile, node.thread());
    }

    /** Catches up unless the store's latest release, which has this stamp, is the one that this node knows. */
    CompletableFuture<Void> compare(long storedStamp) {
        return storedStamp == latest.stamp() ? CompletableFuture.completedFuture(null) : catchUp();
    }

    /** Starts or ends a release whose time has come. */
    synchronized void tick() {
        if (latest.stage(now()) != stage) {
            enact();
        }
    }

    /** Tries a refused release again, since the rules under it have changed. */
    synchronized void retry() {
        if (refused) {
            enact();
        }
    }

    Release latest() {
        return latest;
    }

    Instant now() {
        return Instant.ofEpochMilli(node.clock().epochMillis());
    }

    synchronized void adopt(Release release) {
        if (release.stamp() > latest.stamp()) {
            latest = release;
            enact();
        }
    }

    private CompletableFuture<Void> reconcile(List<String> stored) {
        long storedStamp = hear(stored);
        Release mine = latest;
        if (storedStamp >= mine.stamp()) {
            return CompletableFuture.completedFuture(null);
        }
        var restorer = new Signature(node.name(), "The store had lost this release");
        var entry = entry(now(), restorer, Action.RESTORE, mine.version(), "Put back version " + mine.version());
        return store.commit(storedStamp, mine, entry).thenAccept(restored -> {
            if (restored) {
                LOG.log(Level.WARNING, "The store had lost the live rules; put back version " + mine.version());
            }
        });
    }

    /** Takes none or one release, and returns its stamp. One that cannot be read may be from a newer node. */
    private long hear(List<String> stored) {
        try {
            Release release = stored.isEmpty() ? NONE : Json.read(stored.get(0), Release.class);
            adopt(release);
            return release.stamp();
        } catch (StoreException e) {
            complain(String.valueOf(e.getMessage()));
            return Long.MAX_VALUE;
        }
    }

    private void enact() {
        Release release = latest;
        Instant now = now();
        stage = release.stage(now);
        try {
            if (stage == Stage.CANARY) {
                book.replaceWithCanary(
                        RuleText.baseOf(release).specs(), RuleText.of(release).specs(), release.canaryPercent());
            } else {
                replace(RuleText.settled(release, now));
            }
            if (stage == Stage.SCHEDULED) {
                // A misfit is reported now, and not first in the night for which it is scheduled.
                book.preview(LayeredRules.Layer.LIVE, RuleText.of(release).specs());
            }
            refused = false;
            problem = null;
            version = release.version();
            LOG.log(Level.INFO, "Following version " + version + " of the live rules");
        } catch (ConfigException e) {
            refused = true;
            complain("Version " + release.version() + " does not fit this node: " + e.getMessage());
            if (version == 0) {
                fallBack(release);
            }
        }
        enactments++;
        node.onChange().run();
    }

    /** A node that has just started has no last good rules of its own, so it takes those that the others kept. */
    private void fallBack(Release release) {
        try {
            replace(RuleText.baseOf(release));
        } catch (ConfigException e) {
            LOG.log(Level.WARNING, "The live rules before it do not fit either: {0}", e.getMessage());
        }
    }

    private void replace(RuleText rules) {
        book.replace(LayeredRules.Layer.LIVE, rules.specs());
    }

    private void complain(String cause) {
        String message = cause + ". The last good rules stay in force.";
        if (!message.equals(problem)) {
            problem = message;
            LOG.log(Level.WARNING, message);
        }
    }
}
