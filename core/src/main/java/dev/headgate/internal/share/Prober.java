package dev.headgate.internal.share;

import java.util.List;

/**
 * Looks for the master's return. Shards whose breakers are open take turns, so that a master in trouble gets two more
 * calls a second from a node, not two for each shard. Runs on the node's thread.
 */
final class Prober {
    private final Node node;
    private final List<Shard> shards;
    private boolean scheduled;
    private boolean failing;
    private int turn;

    Prober(Node node, List<Shard> shards) {
        this.node = node;
        this.shards = shards;
    }

    /** Called at each failure, so probes go on for as long as they fail. */
    void probeSoon() {
        failing = true;
        if (!scheduled) {
            scheduled = true;
            node.later(Shard.PROBE_NANOS, this::probeNext);
        }
    }

    private void probeNext() {
        scheduled = false;
        List<Shard> down = shards.stream().filter(Shard::down).toList();
        if (!down.isEmpty()) {
            turn = (turn + 1) % down.size();
            down.get(turn).membership.probe();
        }
    }

    /** When one shard is back, so most likely are the others. */
    void probeAll() {
        if (failing) {
            failing = false;
            shards.stream().filter(Shard::down).forEach(shard -> shard.membership.probe());
        }
    }
}
