package dev.headgate.internal.share;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The node's membership of one shard: heartbeats, its cold split, and its place among the notices. Runs on the
 * node's thread. Only the reply to the latest heartbeat counts, so a late one cannot undo a newer agreement.
 */
final class Membership {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long SLOWEST_POLL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Shard shard;
    private final Node node;
    private final CompletableFuture<Void> left = new CompletableFuture<>();
    private int triesToLeave = 3;
    private long epoch;
    private long heard;
    private int members;
    private int split;
    /** The split that the master must still reckon with: it trails {@link #split} until a flush has ended. */
    private int flushedSplit;

    private boolean rebuilt;
    private boolean caughtUp;

    private long awaited;
    private boolean again;
    private long dueAt = Long.MAX_VALUE;
    private long pollNanos = POLL_NANOS;

    Membership(Shard shard, Node node) {
        this.shard = shard;
        this.node = node;
    }

    long epoch() {
        return epoch;
    }

    long heard() {
        return heard;
    }

    /** Whether the node has heard of every ban and recall from before it started. */
    boolean caughtUp() {
        return caughtUp;
    }

    int split() {
        return split;
    }

    int members() {
        return members;
    }

    /** Sends a heartbeat now, or as soon as the one under way is answered. */
    void beat() {
        if (awaited != 0) {
            again = true;
        } else if (!node.fleet.leaving()) {
            send();
        }
    }

    /** Sends a heartbeat after a failure, without waiting for an answer that may never come. */
    void probe() {
        if (!shard.prompt()) {
            awaited = 0;
            beat();
        }
    }

    void beatWithin(long delayNanos) {
        long at = node.clock.nanos() + delayNanos;
        if (at < dueAt) {
            dueAt = at;
            node.later(delayNanos, () -> {
                if (dueAt == at) {
                    dueAt = Long.MAX_VALUE;
                    beat();
                }
            });
        }
    }

    private void send() {
        Beat beat = message(false);
        long sequence = beat.sender().sequence();
        long sentAt = node.clock.nanos();
        awaited = sequence;
        again = false;
        dueAt = Long.MAX_VALUE;
        beatWithin(node.settings.reportInterval().toNanos());
        shard.call(
                master -> master.beat(beat),
                reply -> {
                    if (awaited == sequence) {
                        awaited = 0;
                        accept(beat, reply, sentAt);
                    }
                },
                () -> {
                    if (awaited == sequence) {
                        awaited = 0;
                        beatWithin(shard.down() ? node.settings.reportInterval().toNanos() : Shard.PROBE_NANOS);
                    }
                });
    }

    private Beat message(boolean leaving) {
        Sender sender = shard.sender(shard.nextSequence(), shard.reporter.obeyed());
        return new Beat(sender, heard, flushedSplit, members, node.region, rebuilt, leaving);
    }

    private void accept(Beat beat, Beat.Roster reply, long sentAt) {
        shard.answered(beat.sender().sequence());
        if (reply.epoch() != epoch && epoch != 0) {
            rebuilt = false;
            heard = 0;
            node.rebuilder.rebuild(shard, () -> confirmRebuilt(reply.epoch()));
        }
        if (epoch == 0) {
            // What was admitted while Redis was down at start-up. The node may stand in for one that is gone.
            shard.reporter.flush(reply.coolingDown() ? () -> confirmRebuilt(reply.epoch()) : () -> {});
        }
        epoch = reply.epoch();
        members = reply.members();

        node.align(reply.epochMillis(), sentAt);
        shard.coolingDown(reply.coolingDown());
        for (Notice notice : reply.notices()) {
            if (notice.position() > heard) {
                node.notices.obey(notice);
            }
        }
        heard = Math.max(heard, reply.heard());
        caughtUp |= !reply.more();
        adopt(reply.split());
        if (shard.down() && shard.inTime(sentAt)) {
            shard.close();
            shard.reporter.flush(() -> {});
        }
        node.refresh();
        shard.reporter.reconsider();
        scheduleNext(reply);
    }

    private void scheduleNext(Beat.Roster reply) {
        boolean probing = shard.index == 0 && node.roundTrips.inDoubt();
        if (probing) {
            node.roundTrips.probing();
        }
        if (again || probing || reply.more()) {
            beat();
        } else if (reply.coolingDown() || split != members) {
            beatWithin(pollNanos);
            pollNanos = Math.min(SLOWEST_POLL_NANOS, pollNanos * 3 / 2);
        } else {
            pollNanos = POLL_NANOS;
        }
    }

    private void adopt(int granted) {
        boolean shrinks = granted > flushedSplit && flushedSplit != 0;
        if (!shrinks) {
            flushedSplit = granted;
        }
        if (granted != split) {
            split = granted;
            node.refresh();
            if (shrinks) {
                // The master may hand the difference on only once it knows what was used of it.
                shard.reporter.flush(() -> confirmSplit(granted));
            }
        }
    }

    private void confirmSplit(int flushed) {
        if (split == flushed) {
            flushedSplit = flushed;
            beat();
        }
    }

    private void confirmRebuilt(long rebuiltEpoch) {
        if (epoch == rebuiltEpoch) {
            rebuilt = true;
            beat();
        }
    }

    /** Takes a notice as it is published. Stored ones count only in order; a heartbeat fetches those in a gap. */
    void hear(Notice notice) {
        if (notice.kind() == Notice.Type.MEMBERS) {
            // Nodes of release 0.1.0 publish this even from heartbeats that fail.
            if (!shard.down()) {
                beatWithin(POLL_NANOS);
            }
        } else if (notice.position() == 0) {
            node.notices.obey(notice);
        } else if (notice.position() == heard + 1) {
            node.notices.obey(notice);
            heard++;
            shard.reporter.reconsider();
        } else {
            catchUpTo(notice.position());
        }
    }

    /** Runs a task once the notices up to this position have been obeyed, or after a second at the latest. */
    void afterHearing(long position, Runnable task) {
        afterHearing(position, node.clock.nanos() + SLOWEST_POLL_NANOS, 1_000_000, task);
    }

    private void afterHearing(long position, long deadline, long pauseNanos, Runnable task) {
        if (heard >= position || node.clock.nanos() + pauseNanos > deadline) {
            task.run();
        } else {
            node.later(pauseNanos, () -> afterHearing(position, deadline, 2 * pauseNanos, task));
        }
    }

    void catchUpTo(long position) {
        if (position > heard) {
            node.later(POLL_NANOS, () -> {
                if (position > heard) {
                    beat();
                }
            });
        }
    }

    /** Notes a failed report of a leaving node, and returns whether to try again. */
    boolean retryLeaving() {
        if (--triesToLeave <= 0 || shard.down()) {
            left.complete(null);
        }
        return !left.isDone();
    }

    /** Reports everything, and then leaves. */
    CompletableFuture<Void> leave() {
        if (shard.down() || epoch == 0) {
            left.complete(null);
        } else {
            shard.reporter.flush(() -> shard.call(
                    master -> master.beat(message(true)), reply -> left.complete(null), () -> left.complete(null)));
        }
        return left;
    }
}
