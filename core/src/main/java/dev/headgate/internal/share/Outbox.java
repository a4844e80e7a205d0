package dev.headgate.internal.share;

import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Keys;
import java.util.concurrent.CompletableFuture;

/** Sends word of one rule's keys on its way: finds each key's shard, and queues it with that shard's reporter. */
final class Outbox {
    /** Ends the rule's part of a key's name. A rule's identity is printable, so it holds none. */
    static final char NAME_SEPARATOR = '\n';

    private final String id;
    private final Node node;

    Outbox(String id, Node node) {
        this.id = id;
        this.node = node;
    }

    /** Has the counter's usage reported in the next period. */
    void touch(Counter counter) {
        counter.set(Counter.CHANGED);
        watch(counter, true);
    }

    /** Has the counter looked at in the next period, if that is {@code needed}. */
    void watch(Counter counter, boolean needed) {
        if (needed && !counter.is(Counter.DIRTY)) {
            counter.set(Counter.DIRTY);
            shard(counter.key()).reporter.later(counter);
        }
    }

    /** Queues the counter for a report right away. */
    void hurry(Counter counter) {
        if (!counter.is(Counter.URGENT)) {
            counter.set(Counter.URGENT);
            shard(counter.key()).reporter.soon(counter);
        }
    }

    /** Like {@link #hurry}, unless that would hold up keys that requests are waiting for. */
    void hurryIfIdle(Counter counter) {
        if (!shard(counter.key()).reporter.behind()) {
            hurry(counter);
        }
    }

    /** Has a new key reported early, to learn what other nodes have used of it. */
    void introduce(Counter counter) {
        shard(counter.key()).reporter.introduce(counter);
    }

    /** Like {@link #hurry}, but needs no lock. */
    void hurrySoon(Counter counter) {
        node.later(0, () -> {
            counter.lock();
            hurry(counter);
            counter.unlock();
        });
    }

    Shard shard(Object key) {
        return node.shard(id.hashCode() * 31 + key.hashCode());
    }

    String name(Object key) {
        return id + NAME_SEPARATOR + Keys.text(key);
    }

    CompletableFuture<Void> announceReset(Object key) {
        return announce(Notice.Type.RESET, key, node.settings.lease().toMillis());
    }

    CompletableFuture<Void> announce(Notice.Type kind, Object key, long millis) {
        Shard shard = shard(key);
        var announcement =
                new Batch.Announcement(new Notice(kind, shard.index, 0, name(key), millis), new CompletableFuture<>());
        shard.reporter.run(announcement);
        return announcement.done();
    }
}
