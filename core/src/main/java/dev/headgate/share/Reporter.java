package dev.headgate.share;

import dev.headgate.window.Counter;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Decides when which keys of one shard are reported. Requests queue keys from any thread; all else runs on the
 * node's thread. Urgent keys go out at once, a few batches to a round trip; the others once a period.
 */
final class Reporter {
    private static final int URGENT_CALLS = 6;
    private static final int PERIODIC_CALLS = 2;
    private static final int MOST_ANNOUNCEMENTS = 10_000;

    private final Shard shard;
    private final Node node;
    private final Backlog dirty = new Backlog();
    private final Queue<Counter> urgent = new ConcurrentLinkedQueue<>();
    private final Queue<Batch.Announcement> announcements = new ConcurrentLinkedQueue<>();
    private final AtomicInteger announcementCount = new AtomicInteger();
    private final AtomicBoolean woken = new AtomicBoolean();
    /** Recalled keys that the master has not heard about since, by the position of their notice. */
    private final NavigableMap<Long, Counter> recalled = new TreeMap<>();

    private List<Runnable> afterThisRound = new ArrayList<>();
    private List<Runnable> afterNextRound = new ArrayList<>();
    private int leftInRound;
    private int periodicCalls;
    private int urgentCalls;
    private long urgentSentAt;
    private long acknowledged;

    Reporter(Shard shard, Node node) {
        this.shard = shard;
        this.node = node;
    }

    void later(Counter counter) {
        if (dirty.add(counter) == node.crowdedBacklog) {
            node.later(0, node::relieve);
        }
    }

    void soon(Counter counter) {
        urgent.add(counter);
        wake(0);
    }

    CompletableFuture<Void> announce(Notice notice) {
        var announcement = new Batch.Announcement(notice, new CompletableFuture<>());
        if (shard.down() || announcementCount.get() >= MOST_ANNOUNCEMENTS) {
            announcement.fail();
        } else {
            announcementCount.incrementAndGet();
            announcements.add(announcement);
            wake(0);
        }
        return announcement.done();
    }

    int backlog() {
        return dirty.size();
    }

    void recalled(long position, Counter counter) {
        recalled.put(position, counter);
    }

    /** Returns the position up to which all notices have been obeyed, as the master knows or is about to. */
    long obeyed() {
        return recalled.isEmpty() ? shard.membership.heard() : recalled.firstKey() - 1;
    }

    /** Looks at the queues again, after a change in the shard's notices or health. */
    void reconsider() {
        wake(0);
    }

    /** Reports every key that is queued now, and then runs {@code then}. Failed reports are repeated. */
    void flush(Runnable then) {
        afterNextRound.add(then);
        wake(0);
    }

    /** Starts a round early if new keys pile up. Keys that only renew are queued again at once, so it would not help. */
    void relieve(boolean overflowing) {
        if (overflowing || (open() && dirty.newcomers() >= node.crowdedBacklog / 2)) {
            startRound();
        }
    }

    /** Starts a periodic round, unless the last one is still going or a flush waits for its calls to end. */
    void startRound() {
        if (!open()) {
            dropIdle();
        } else if (leftInRound == 0) {
            if (afterThisRound.isEmpty() && afterNextRound.isEmpty()) {
                beginRound();
            }
            pump();
        }
    }

    private void beginRound() {
        // A recall stays open if its answer was lost or dropped, and holds back the answers to all later ones.
        for (Counter counter : recalled.values()) {
            counter.lock();
            node.ruleOf(counter).outbox.touch(counter);
            counter.unlock();
        }
        leftInRound = dirty.beginRound();
    }

    private boolean open() {
        return !shard.down() && shard.membership.epoch() != 0;
    }

    private void wake(long delayNanos) {
        if (woken.compareAndSet(false, true)) {
            node.later(delayNanos, () -> {
                woken.set(false);
                pump();
            });
        }
    }

    private void pump() {
        if (open() && (shard.prompt() || node.standing.leaving())) {
            pumpUrgent();
            pumpRound();
        } else if (shard.down()) {
            for (Counter counter = urgent.poll(); counter != null; counter = urgent.poll()) {
                Batch.postpone(node.ruleOf(counter), counter);
            }
            for (var unsent = announcements.poll(); unsent != null; unsent = announcements.poll()) {
                announcementCount.decrementAndGet();
                node.clock.callBack(unsent::fail);
            }
        }
    }

    private void pumpUrgent() {
        boolean due = !urgent.isEmpty() || !announcements.isEmpty() || obeyed() > acknowledged;
        long pause = urgentSentAt + node.standing.roundTripNanos() / URGENT_CALLS - node.clock.nanos();
        if (!due || urgentCalls >= (node.standing.far() ? URGENT_CALLS : 1)) {
            return;
        }
        if (urgentCalls > 0 && pause > 0) {
            wake(pause);
            return;
        }
        Batch batch = new Batch(shard, node);
        while (!batch.full() && !urgent.isEmpty()) {
            batch.addUrgent(urgent.remove());
        }
        while (!batch.full() && !announcements.isEmpty()) {
            announcementCount.decrementAndGet();
            batch.add(announcements.remove());
        }
        if (!batch.isEmpty() || obeyedWith(batch) > acknowledged) {
            urgentCalls++;
            urgentSentAt = node.clock.nanos();
            send(batch, () -> urgentCalls--, () -> {});
        } else {
            settleRecalls(batch, shard.membership.heard());
        }
        if (!urgent.isEmpty()) {
            wake(0);
        }
    }

    private void pumpRound() {
        if (leftInRound == 0 && periodicCalls == 0) {
            List<Runnable> finished = afterThisRound;
            afterThisRound = afterNextRound;
            afterNextRound = new ArrayList<>();
            if (!afterThisRound.isEmpty()) {
                beginRound();
                wake(0);
            }
            finished.forEach(Runnable::run);
        }
        if (leftInRound == 0 || periodicCalls >= PERIODIC_CALLS) {
            return;
        }
        Batch batch = new Batch(shard, node);
        for (; leftInRound > 0 && !batch.full(); leftInRound--) {

            batch.addPeriodic(dirty.remove(), !afterThisRound.isEmpty());
        }
        if (!batch.isEmpty()) {
            periodicCalls++;
            send(batch, () -> periodicCalls--, this::repeatRound);
        } else {
            settleRecalls(batch, shard.membership.heard());
        }
        wake(0);
    }

    private void repeatRound() {
        afterNextRound.addAll(afterThisRound);
        afterThisRound.clear();
    }

    private void settleRecalls(Batch batch, long heardBefore) {
        recalled.headMap(heardBefore, true).values().removeIf(batch::covers);
    }

    private long obeyedWith(Batch batch) {
        for (var entry : recalled.entrySet()) {
            if (!batch.covers(entry.getValue())) {
                return entry.getKey() - 1;
            }
        }
        return shard.membership.heard();
    }

    private void send(Batch batch, Runnable ended, Runnable failed) {
        long heard = shard.membership.heard();
        long position = obeyedWith(batch);
        acknowledged = position;
        batch.send(position, accepted -> {
            ended.run();
            if (accepted) {
                settleRecalls(batch, heard);
                pump();
            } else {
                acknowledged = 0;
                failed.run();
                // Otherwise a heartbeat's reply restarts the reports, but a leaving node sends none.
                if (node.standing.leaving() && shard.membership.retryLeaving()) {
                    wake(0);
                }
            }
        });
    }

    /** Bounds the backlog in an outage: what has expired or been evicted will not be reported. */
    void dropIdle() {
        long now = node.clock.nanos();
        for (int i = dirty.size(); i > 0; i--) {
            Counter counter = dirty.remove();
            if (!Batch.dropIfIdle(counter, now)) {
                dirty.putBack(counter);
            }
        }
        leftInRound = Math.min(leftInRound, dirty.size());
    }
}
