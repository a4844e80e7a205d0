package dev.headgate.simulation;

/** How one user's traffic is spread over time and nodes. All but the pages are Poisson. */
enum Shape {
    PAGES("pages, one node", 0.9),
    PAGES_HOPPING("pages, hopping", 0.9),
    PAGES_SPRAYED("pages, sprayed", 0.9),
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

    /** What is offered in each window, or in the one burst, as a multiple of the limit. Pages stop at it. */
    final double load;

    Shape(String label, double load) {
        this.label = label;
        this.load = load;
    }

    boolean burst() {
        return this == RAMP || this == FLOOD;
    }

    boolean pages() {
        return this == PAGES || this == PAGES_HOPPING || this == PAGES_SPRAYED;
    }

    /** Returns the time in which {@link #load} is offered. */
    long spanNanos(long windowNanos) {
        return burst() ? Math.min(windowNanos, this == RAMP ? 5 * World.SECOND : World.SECOND) : windowNanos;
    }

    /** Returns the place of the node that gets a request of the page with this number. */
    int place(World world, long sinceStartNanos, int page) {
        return switch (this) {
            case EVEN, OVERLOAD, FLOOD, PAGES_SPRAYED -> world.random.nextInt(world.nodes.size());
            case FAR, RAMP, OVERLOAD_FAR, PAGES -> world.farthest();
            case HOPPING, OVERLOAD_HOPPING -> (int) (sinceStartNanos / HOP_NANOS % Math.min(5, world.nodes.size()));
            case PAGES_HOPPING -> page % world.nodes.size();
        };
    }
}
