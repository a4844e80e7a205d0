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

    /** A node's latest pulse, as JSON. */
    record Posting(long ageMillis, String pulse) {}

    /** Replaces a node's pulse. It is dropped after a minute. */
    CompletableFuture<Echo> post(String node, String pulse);

    /** Drops a node's pulse now. */
    void withdraw(String node);

    CompletableFuture<List<Posting>> postings();

    /** Reads a key's global window, and changes nothing. */
    CompletableFuture<List<Holding>> holdings(Shares.Place place);
}
