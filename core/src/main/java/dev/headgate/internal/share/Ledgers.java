package dev.headgate.internal.share;

import dev.headgate.internal.usage.Alarms;
import dev.headgate.internal.window.Window;
import dev.headgate.rule.Rule;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A node's {@link SharedLedger}s, and the {@link Depositor} of each shard. */
final class Ledgers {
    final Alarms alarms = new Alarms();

    private final Node node;
    private final @Nullable LedgerMaster master;
    private final List<Depositor> depositors;
    private final Map<String, SharedLedger> byRule = new ConcurrentHashMap<>();
    private final Set<String> raising = ConcurrentHashMap.newKeySet();

    Ledgers(Node node, List<Shard> shards) {
        this.node = node;
        this.master = node.master.ledgers();
        this.depositors =
                shards.stream().map(shard -> new Depositor(shard, node, this)).toList();
    }

    /** Keeps a ledger for a window that has long periods. */
    void open(String ruleId, Rule rule, Window window) {
        if (window.isQuota() && window.hasPeriods() && master != null) {
            window.ledger(byRule.computeIfAbsent(ruleId, id -> new SharedLedger(id, rule, node, this)));
        }
    }

    LedgerMaster master() {
        return Objects.requireNonNull(master);
    }

    Depositor of(int shard) {
        return depositors.get(shard);
    }

    SharedLedger ledger(LedgerMaster.Account account) {
        return Objects.requireNonNull(byRule.get(account.ruleId()));
    }

    Collection<SharedLedger> all() {
        return byRule.values();
    }

    /** Completes once the master has all that was used until now. One slow call does not fail it. */
    CompletableFuture<Void> flush() {
        if (byRule.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        return CompletableFuture.allOf(depositors.stream()
                .map(depositor -> depositor
                        .flush()
                        .exceptionallyCompose(failure -> depositor.flush())
                        .exceptionallyCompose(failure -> depositor.flush()))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** The same, but it never fails. */
    CompletableFuture<Void> leave() {
        return flush().exceptionally(failure -> null);
    }

    /** Says so if the node stops with usage that the master lacks. */
    void stop() {
        if (depositors.stream().anyMatch(Depositor::owes)) {
            alarms.raise("stop", "This node has stopped before Redis had its latest usage", node.clock.nanos());
        }
    }

    /** For those who hold a counter's lock. */
    void alarmLater(String subject, String text) {
        if (raising.add(subject)) {
            node.later(0, () -> {
                raising.remove(subject);
                alarms.raise(subject, text, node.clock.nanos());
            });
        }
    }
}
