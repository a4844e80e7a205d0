package dev.headgate.internal.share;

import dev.headgate.internal.share.Report.Entry;
import dev.headgate.internal.share.Report.Grant;

/** The books of one {@link Claim}: what the master holds for this node, and what the node has admitted beyond that. */
final class Share {
    /** The stored share, out of {@link #ofLimit}, until {@link #leasedUntil}. */
    private int amount;

    private int ofLimit;
    private long leasedUntil;

    /** What was admitted beyond the share, and is not known to be covered. */
    private int owed;

    /** The part of that which the awaited grant can cover. */
    private int owedReported;

    /** When the key was last known to have no overdraft that nobody answers for. It matters once it is recalled. */
    private long clearAt;

    private long doubtUntil;
    private boolean recalled;
    private boolean overdrew;

    /** Returns the stored share. A lowered limit shrinks it in proportion, with no message needed. */
    int held(int limit) {
        return limit >= ofLimit ? amount : (int) ((long) amount * limit / ofLimit);
    }

    int leased(int limit, long now) {
        return now < leasedUntil ? held(limit) : 0;
    }

    boolean endsBy(long time) {
        return amount > 0 && leasedUntil <= time;
    }

    void keep(int kept, int limit) {
        amount = kept;
        ofLimit = limit;
    }

    /** An ask that got no answer may still arrive, and leave the master holding a share that this node knows nothing of. */
    void doubt(long until) {
        doubtUntil = until;
    }

    boolean inDoubt(long now) {
        return now < doubtUntil;
    }

    boolean recalled() {
        return recalled;
    }

    void recall(int converted, int limit, long heardAt, long until) {
        if (!recalled) {
            keep(converted, limit);
            leasedUntil = Math.max(leasedUntil, until);
            clearAt = Math.max(clearAt, heardAt);
            recalled = true;
        }
    }

    void restoreCold() {
        recalled = false;
    }

    int owed() {
        return owed;
    }

    /** Whether a request that could not wait has ever been admitted on an overdraft, which may pass the tolerance. */
    boolean overdrew() {
        return overdrew;
    }

    /**
     * A node that has left may have used its part of the tolerance, and that part now belongs to others. So a busy key
     * must have been clear since the parts last changed.
     */
    boolean mayOwe(int cost, int beyondShare, int overdraft, boolean hasty, FleetView fleet) {
        return (cost <= overdraft - Math.min(owed, Math.max(0, beyondShare)) || (hasty && owed == 0))
                && (!recalled || clearAt > (hasty ? fleet.joinedAt() : fleet.splitAt()));
    }

    void spend(int cost, Verdict verdict) {
        if (verdict == Verdict.SPEND) {
            forgive(owed); // the usage is within the share again
        } else {
            owed = (int) Math.min(Integer.MAX_VALUE, (long) owed + cost);
            overdrew |= verdict == Verdict.OVERDRAW;
        }
    }

    void forgive(int debt) {
        owed = Math.max(0, owed - debt);
        owedReported = Math.max(0, owedReported - debt);
    }

    void report(int used) {
        owed = Math.min(owed, used);
        owedReported = owed;
    }

    void accept(Entry entry, Grant grant, long sentAt, long leaseNanos) {
        // A recall may have turned the cold share into a stored one since the report left.
        int converted = amount > entry.ask().keep() ? amount : 0;
        keep(Math.max(grant.share(), converted), entry.terms().limit());
        leasedUntil = sentAt + leaseNanos;
        if (grant.covered()) {
            forgive(owedReported);
            clearAt = Math.max(clearAt, sentAt);
        }
    }
}
