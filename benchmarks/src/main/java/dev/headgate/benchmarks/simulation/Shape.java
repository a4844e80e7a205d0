package dev.headgate.benchmarks.simulation;

/** How one user's Poisson traffic is spread over time and nodes. */
enum Shape {
    EVEN("80%, even", 0.8),
    FAR("80%, one node", 0.8),
    HOPPING("80%, hopping", 0.8),
    RAMP("half in 5 s", 0.5),
    OVERLOAD("3x, even", 3),
    OVERLOAD_FAR("3x, one node", 3),
    OVERLOAD_HOPPING("3x, hopping", 3),
    FLOOD("cold flood", 10);

    private static final long HOP_NANOS = 20 * World.SECOND;

    final String label;
    /** The requests offered in each window, or in the one burst, as a multiple of the limit. */
    final double load;

    Shape(String label, double load) {
        this.label = label;
        this.load = load;
    }

    boolean burst() {
        return this == RAMP || this == FLOOD;
    }

    /** Returns the time in which {@link #load} is offered. */
    long spanNanos(long windowNanos) {
        return burst() ? Math.min(windowNanos, this == RAMP ? 5 * World.SECOND : World.SECOND) : windowNanos;
    }

    /** Returns the place of the node that gets a request. */
    int place(World world, long sinceStartNanos) {
        return switch (this) {
            case EVEN, OVERLOAD, FLOOD -> world.random.nextInt(world.nodes.size());
            case FAR, RAMP, OVERLOAD_FAR -> world.farthest();
            case HOPPING, OVERLOAD_HOPPING -> (int) (sinceStartNanos / HOP_NANOS % Math.min(5, world.nodes.size()));
        };
    }
}
