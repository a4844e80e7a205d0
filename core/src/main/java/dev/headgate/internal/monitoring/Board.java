package dev.headgate.internal.monitoring;

import dev.headgate.fleet.KeyUsage.Holding;
import dev.headgate.internal.live.Store;
import dev.headgate.internal.share.Shares;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Where the nodes of a fleet tell each other how they are. No method blocks. */
public interface Board {
    /** A {@link dev.headgate.internal.share.Master} that also serves operators, over its own connections. */
    interface Keeper {
        Board board();

        Store store();
    }

    /**
     * The answer to a pulse.
     *
     * @param releaseStamp the stamp of the latest stored release, or 0
     * @param auditMark a fingerprint of the newest audit entry, or empty
     * @param blocksMark changes with the blocks; empty if none are stored
     * @param scriptCalls how many scripts the server has run, for all of its clients
     * @param scriptMicros how long they took
     */
    record Echo(long releaseStamp, String auditMark, String blocksMark, long scriptCalls, long scriptMicros) {}

    /**
     * A node's latest pulse, as JSON.
     *
     * @param at when it came, by the master's clock
     * @param left whether the node has stopped in good order
     */
    record Posting(long at, boolean left, String pulse) {}

    /** The postings, and the master's time. A node may have several, and then its fullest comes first. */
    record Postings(long now, List<Posting> all) {}

    /**
     * Replaces a node's pulse, which is kept for a quarter of an hour.
     *
     * @param brief a pulse with only the node's status. The last of each region is kept for a week.
     */
    CompletableFuture<Echo> post(String node, String region, String pulse, String brief);

    /** Takes a node out of the fleet. Its last pulse stays for as long as its traffic is shown. */
    void withdraw(String node, String region);

    CompletableFuture<Postings> postings();

    /** Reads a key's global window, and changes nothing. */
    CompletableFuture<List<Holding>> holdings(Shares.Place place);
}
