package dev.headgate.internal.share;

import dev.headgate.internal.window.Counter;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;

/** Reports every key again to shards that have lost their data. One walk, in short steps, serves many shards. */
final class Rebuilder {
    private static final long GATHER_NANOS = 20_000_000;
    private static final int STEP_KEYS = 2_000;

    private final Node node;
    private final Deque<SharedRule> rules = new ArrayDeque<>();
    private Map<Shard, Runnable> waiting = new HashMap<>();
    private Map<Shard, Runnable> walking = new HashMap<>();
    private Iterator<Counter> counters = Collections.emptyIterator();

    Rebuilder(Node node) {
        this.node = node;
    }

    void rebuild(Shard shard, Runnable then) {
        if (waiting.isEmpty() && walking.isEmpty()) {
            node.later(GATHER_NANOS, this::start);
        }
        waiting.put(shard, then);
    }

    private void start() {
        walking = waiting;
        waiting = new HashMap<>();
        rules.addAll(node.rules());
        step();
    }

    private void step() {
        for (int i = 0; i < STEP_KEYS; i++) {
            if (counters.hasNext()) {
                queue(counters.next());
            } else if (!rules.isEmpty()) {
                counters = rules.remove().table.counters().iterator();
            } else {
                finish();
                return;
            }
        }
        node.later(0, this::step);
    }

    private void queue(Counter counter) {
        SharedRule rule = node.ruleOf(counter);
        if (walking.containsKey(rule.outbox.shard(counter.key()))) {
            counter.lock();
            rule.outbox.touch(counter);
            counter.unlock();
        }
    }

    private void finish() {
        walking.forEach((shard, then) -> shard.reporter.flush(then));
        walking.clear();
        if (!waiting.isEmpty()) {
            start();
        }
    }
}
