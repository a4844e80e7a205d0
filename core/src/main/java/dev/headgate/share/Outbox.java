package dev.headgate.share;

import dev.headgate.window.Counter;
import dev.headgate.window.Keys;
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

    /** Queues the counter for the next periodic report. */
    void touch(Counter counter) {
        if (!counter.is(Counter.DIRTY)) {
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

    /** Like {@link #hurry}, after a delay. Needs no lock. */
    void hurryAfter(long delayNanos, Counter counter) {
        node.later(delayNanos, () -> {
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

    CompletableFuture<Void> announce(Notice.Kind kind, Object key, long millis) {
        Shard shard = shard(key);
        return shard.reporter.announce(new Notice(kind, shard.index, 0, name(key), millis));
    }
}
