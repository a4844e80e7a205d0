package dev.headgate.share;

import dev.headgate.window.Counter;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A node's standing on one key that has outgrown its cold share, or may soon. Guarded by the counter's lock. */
final class Claim extends Demand implements Counter.Attachment {
    /** The share that the master holds for this node, out of {@link #ofLimit}, until {@link #leasedUntil}. */
    int share;

    int ofLimit;
    long leasedUntil;
    /** The usage at which to consider a top-up. */
    int lookAt;
    /** What was admitted beyond the share, and is not known to be covered. */
    int owed;
    /** The part of that which the awaited grant can cover. */
    int owedReported;
    /** The other nodes' usage, as of the last grant. */
    int elsewhere;
    /** The cost of the requests that wait for a top-up. */
    int waiting;

    long fullUntil;
    /** Before this time, asking for more is pointless. */
    long quietUntil;
    /** How much later than that the master expects room, in milliseconds. */
    int quietBeyondMillis;
    /** The low bits of the sequence of the report whose grant is awaited, or 0. */
    int awaited;

    boolean recalled;
    boolean contended;
    /** A notice has asked for the idle part of the share. */
    boolean yielding;
    /** An exact rule has dropped its share, and the master has not been told yet. */
    boolean released;

    @Nullable
    CompletableFuture<Void> answer;

    Claim(long now) {
        super(now);
    }

    static @Nullable Claim of(Counter counter) {
        return (Claim) counter.attachment();
    }

    static Claim on(Counter counter, long now) {
        Claim claim = of(counter);
        if (claim == null) {
            claim = new Claim(now);
            claim.ofLimit = counter.limit();
            counter.attach(claim);
        }
        return claim;
    }

    /** Returns the stored share. A lowered limit shrinks it in proportion, with no message needed. */
    int held(int limit) {
        return limit >= ofLimit ? share : (int) ((long) share * limit / Math.max(1, ofLimit));
    }

    int leased(int limit, long now) {
        return now < leasedUntil ? held(limit) : 0;
    }

    /** Clears up to {@code amount} of the debt. */
    void forgive(int amount) {
        owed = Math.max(0, owed - amount);
        owedReported = Math.max(0, owedReported - amount);
    }

    void hold(int newShare, int limit) {
        share = newShare;
        ofLimit = limit;
    }

    @Override
    public boolean idle(long now) {
        return share == 0 && waiting == 0 && awaited == 0;
    }
}
