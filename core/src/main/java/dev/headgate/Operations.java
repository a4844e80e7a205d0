package dev.headgate;

import dev.headgate.fleet.KeyUsage;
import dev.headgate.fleet.Overview;
import dev.headgate.fleet.PeriodUsage;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.Lookups;
import dev.headgate.internal.live.RuleUpdates;
import dev.headgate.internal.live.Store;
import dev.headgate.internal.monitoring.Monitor;
import dev.headgate.internal.monitoring.UsageExport;
import dev.headgate.internal.window.Keys;
import dev.headgate.live.Governance;
import dev.headgate.live.StoreException;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A limiter as its operators use it: live rules, the fleet's state, and single keys. The admin API is built on it. */
public final class Operations {

    private final Monitor monitor;
    private final RuleUpdates updates;
    private final Engine engine;

    Operations(RuleUpdates updates, Monitor monitor, Engine engine) {
        this.engine = engine;
        this.updates = updates;
        this.monitor = monitor;
    }

    /** Changes the live rules, resets keys, and keeps the audit log. */
    public Governance governance() {
        return updates.governance();
    }

    /**
     * A key's usage and shares by region. It waits for the master, if the rule is shared.
     *
     * @param key its text form, in which a secret may stand as its hash or as it is sent
     * @throws dev.headgate.rule.ConfigException if there is no such rule, or the text is not a key's
     */
    public KeyUsage usage(String rule, String key) {
        return monitor.usage(updates, rule, key);
    }

    /**
     * Every key's usage of a rule in its current or its previous period, in no order. Keys are fetched a few hundred at
     * a time as the stream is read, so read it in order and close it. Other nodes count as of their last reports.
     *
     * @throws dev.headgate.rule.ConfigException if there is no such rule, or it has no periods of over an hour
     * @throws dev.headgate.live.StoreException from the stream, if Redis or the disk fails
     */
    public Stream<PeriodUsage> usageByKey(String rule, PeriodUsage.Which period) {
        return UsageExport.of(engine.rules(), rule, period);
    }

    /**
     * Has every node call a rule's {@code limitFrom} and {@code anchor} again, as {@link Limit#invalidate} does, and waits.
     *
     * @param key as {@link #usage} takes it; null for all keys
     * @throws dev.headgate.rule.ConfigException if there is no such rule, or it names no function
     * @throws StoreException if Redis or the function fails
     */
    public void invalidate(String rule, @Nullable String key) {
        CompletionStage<Void> done = key == null
                ? engine.lookups().invalidate(rule, Keys.NONE)
                : engine.lookups().invalidate(monitor.keys().key(rule, key));
        Store.await(done.exceptionally(failure -> {
            throw failure.getCause() instanceof Lookups.NoAnswer none
                    ? new StoreException(none.getMessage() + ", so this node keeps its last answer for now")
                    : Store.failure(failure);
        }));
    }

    /** The whole fleet's nodes and traffic. It waits for the master. */
    public Overview overview() {
        return overview(rejection -> true);
    }

    /** The same, with the latest of those rejections that pass a test. */
    public Overview overview(Predicate<Overview.RejectedKey> rejections) {
        return monitor.overview(updates, rejections);
    }

    /**
     * Tests a rule's name and a key's text form, on one thread. A key matches if it contains the text, if it is what
     * {@link #usage} would take the text for, or if it holds an address that overlaps with the text's.
     */
    public BiPredicate<String, String> keysLike(String text) {
        return monitor.keys().search(text);
    }

    /** The version of the live rules that this node follows; 0 if there is none. */
    public long version() {
        return updates.version();
    }

    /** Why an edit of the file, or the latest release, is not in force on this node. */
    public List<String> problems() {
        return updates.problems();
    }
}
