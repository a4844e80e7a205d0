package dev.headgate.internal.window;

/** What the master needs of a counter whose room comes back at a steady rate, to refill the fleet's as one. */
public interface Refill {
    /** Returns all tokens that were ever taken. */
    long taken();

    /** Returns the tokens that the master is not known to have heard of. */
    int untold();

    /** Notes that a report carries them, and returns how many the report before it carried too. */
    int telling(int sequence);

    /** Returns the sequence that was last given to {@link #telling}. */
    int lastReport();

    void told(long upTo);

    /** Returns how long the whole rate would take to make up for this node's usage alone; negative once it has. */
    long aloneNanos(long now);

    /** Returns when the whole rate has made up for one more request. */
    long fullAfter(long fullAt, int cost, long now);

    /** Returns the tokens that the whole rate brings in a time. */
    double tokensIn(long nanos);

    /** Returns how long the whole rate takes to bring that many tokens. */
    long nanosFor(double tokens);

    /** Leaves the refill of all that is missing to the master. */
    int handOver();

    /** Undoes {@link #handOver}, for a report that was lost. */
    void takeBack(int handed);
}
