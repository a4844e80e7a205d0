package dev.headgate.simulation;

/** One request of a simulated user, and what became of it. */
final class Call {
    final long askedAt;
    final int cost;
    final SimulatedNode node;
    long answeredAt = Long.MAX_VALUE;

    /** When its permit was released, or it was refused. */
    long endedAt = Long.MAX_VALUE;

    boolean admitted;

    /** Whether the node decided without its master, in an outage or a cool-down. */
    boolean degraded;

    /** Whether the node's lease was running. */
    boolean member;

    Call(long askedAt, int cost, SimulatedNode node) {
        this.askedAt = askedAt;
        this.cost = cost;
        this.node = node;
    }

    boolean refused() {
        return !admitted && answeredAt != Long.MAX_VALUE;
    }
}
