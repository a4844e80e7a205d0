package dev.headgate.internal.share;

import dev.headgate.internal.share.LedgerMaster.Account;
import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.usage.Changes;
import dev.headgate.internal.usage.UsagePages;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Ledger;
import dev.headgate.rule.Rule;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What this node has yet to deposit of one shared rule's periods. It outlives counters, so evictions cost it nothing. */
final class SharedLedger implements Ledger, UsagePages.Origin {
    private static final int FEWEST_KEYS_PER_SHARD = 4_096;
    private static final long PAUSE_NANOS = 1_000_000_000;

    final Account account;
    private final String overflow;
    private final Outbox outbox;
    private final Node node;
    private final Ledgers ledgers;
    private final List<Changes> byShard;
    private final long mostKeysPerShard;

    SharedLedger(String id, Rule rule, Node node, Ledgers ledgers) {
        int shards = node.master.shards();
        this.account = new Account(id, rule.per().toMillis());
        this.overflow = "Rule " + Words.quote(rule.name()) + " has lost usage of some keys: more were waiting for Redis"
                + " than twice maxKeys";
        this.outbox = new Outbox(id, node);
        this.node = node;
        this.ledgers = ledgers;
        this.byShard = Stream.generate(Changes::new).limit(shards).toList();
        this.mostKeysPerShard = Math.max(FEWEST_KEYS_PER_SHARD, 2 * node.maxKeys / shards);
    }

    Changes changes(int shard) {
        return byShard.get(shard);
    }

    @Override
    public void changed(Counter counter, int amount, long stamp) {
        int shard = outbox.shard(counter.key()).index;
        Set<Object> waiting = changes(shard).keys();
        if (!waiting.contains(counter.key())) {
            if (waiting.size() >= mostKeysPerShard) {
                ledgers.alarmLater(account.ruleId(), overflow);
                return;
            }
            if (waiting.size() >= mostKeysPerShard / 8) {
                ledgers.of(shard).hurry();
            }
        }
        changes(shard).add(counter, amount, stamp);
    }

    /** Has all of a counter's usage deposited again, if it belongs to this shard. */
    void restate(Counter counter, int shard) {
        if (outbox.shard(counter.key()).index == shard) {
            counter.lock();
            try {
                changes(shard).restate(counter, node.clock.nanos());
            } finally {
                counter.unlock();
            }
        }
    }

    void reset(Notice notice, Object key, long atMillis) {
        changes(notice.shard()).reset(key, new Changes.Wipe(atMillis, notice.position()));
    }

    /** This node's own usage goes first, so that a caller reads what it has just used. */
    @Override
    public UsagePages read(boolean previous, long atMillis) {
        CompletableFuture<Void> deposited = ledgers.flush();
        UsagePages pages = ledgers.master().read(account, previous, atMillis);
        return new UsagePages() {
            @Override
            public CompletableFuture<@Nullable List<KeyPortion>> next() {
                if (node.stopped()) {
                    return CompletableFuture.failedFuture(new IllegalStateException("The limiter is closed"));
                }
                if (deposited.isDone()) {
                    return deposited.thenCompose(done -> pages.next());
                }
                // A long backlog is no failure, so the reader gets empty pages in place of a timeout.
                var pause = new CompletableFuture<@Nullable List<KeyPortion>>();
                var _ = deposited.whenComplete((done, failure) -> pause.complete(List.of()));
                node.later(PAUSE_NANOS, () -> pause.complete(List.of()));
                return pause;
            }
        };
    }
}
