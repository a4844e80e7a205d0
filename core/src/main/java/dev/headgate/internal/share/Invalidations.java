package dev.headgate.internal.share;

import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/**
 * Tells all nodes to look a key's limit up again. The word travels as the reset of a rule that no node has, so it is
 * stored for those who miss it, and a node of an earlier release ignores it.
 */
public final class Invalidations {
    /** Follows the rule's name, where a real identity has a hash. */
    private static final String SUFFIX = " ?";

    private final Node node;
    private volatile BiConsumer<String, Object> listener = (rule, key) -> {};

    Invalidations(Node node) {
        this.node = node;
    }

    /** The listener gets a rule's name and a key, on the node's thread. */
    public void listen(BiConsumer<String, Object> ruleAndKey) {
        listener = ruleAndKey;
    }

    public CompletableFuture<Void> announce(String rule, Object key) {
        return new Outbox(rule + SUFFIX, node).announceReset(key);
    }

    /** Returns false for a notice of any other kind. */
    boolean obey(String ruleId, Object key) {
        boolean meant = ruleId.endsWith(SUFFIX);
        if (meant) {
            listener.accept(ruleId.substring(0, ruleId.length() - SUFFIX.length()), key);
        }
        return meant;
    }
}
