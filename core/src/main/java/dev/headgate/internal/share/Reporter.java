package dev.headgate.internal.share;

import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Decides when which keys of one shard are reported. Requests queue keys from any thread; all else runs on the
 * node's thread. Urgent keys go out at once, a few batches to a round trip; the others once a period.
 */
final class Reporter {
    private static final int URGENT_CALLS = 6;

    /** On a shorter round trip, what gathers during one call makes a better batch than a second call would. */
    private static final long ONE_AT_A_TIME_NANOS = 10_000_000;

    private static final int PERIODIC_CALLS = 2;

    private final Shard shard;
    private final Node node;
    private final Backlog dirty = new Backlog();
    private final Queue<Counter> urgent = new ConcurrentLinkedQueue<>();
    private final Errands errands = new Errands();
    private final AtomicInteger urgentCount = new AtomicInteger();
    private final Strangers strangers = new Strangers();
    private final AtomicBoolean woken = new AtomicBoolean();
    /** Recalled keys that the master has not heard about since, by the position of their notice. */
    private final NavigableMap<Long, Counter> recalled = new TreeMap<>();

    private List<Runnable> afterThisRound = new ArrayList<>();
    private List<Runnable> afterNextRound = new ArrayList<>();
    private int leftInRound;
    private int periodicCalls;
    private int urgentCalls;
    private long urgentSentAt;
    private long strangersDueAt;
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
        urgentCount.incrementAndGet();
        urgent.add(counter);
        wake(0);
    }

    boolean behind() {
        return urgentCount.get() > Batch.CAPACITY;
    }

    /** Returns whether a call is under way that requests may depend on. */
    boolean pressed() {
        return urgentCalls > 0;
    }

    void introduce(Counter counter) {
        if (strangers.add(counter)) {
            wake(0);
        }
    }

    void run(Batch.Errand errand) {
        if (shard.down() || !errands.offer(errand)) {
            errand.fail();
        } else {
            wake(0);
        }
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
            dropIdle(false);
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
        if (open() && (shard.prompt() || node.fleet.leaving())) {
            pumpUrgent();
            pumpRound();
            pumpStrangers();
        } else if (shard.down()) {
            if (node.fleet.leaving()) {
                // Another call may have opened the breaker, so no failed report would end the wait to leave.
                shard.membership.retryLeaving();
            }
            strangers.clear();
            while (!urgent.isEmpty()) {
                Counter counter = nextUrgent();
                Batch.postpone(node.ruleOf(counter), counter);
            }
            for (var unsent = errands.poll(); unsent != null; unsent = errands.poll()) {

                node.clock.callBack(unsent::fail);
            }
        }
    }

    private void pumpUrgent() {
        boolean due = !urgent.isEmpty() || !errands.isEmpty() || obeyed() > acknowledged;
        long pause = urgentSentAt + node.fleet.roundTripNanos() / URGENT_CALLS - node.clock.nanos();
        if (!due || urgentCalls >= (node.fleet.roundTripNanos() > ONE_AT_A_TIME_NANOS ? URGENT_CALLS : 1)) {
            return;
        }
        if (urgentCalls > 0 && pause > 0) {
            wake(pause);
            return;
        }
        Batch batch = new Batch(shard, node);
        // Half of a batch, so that neither kind of work can shut the other out.
        for (Batch.Errand errand; !batch.halfFull() && (errand = errands.poll()) != null; ) {
            batch.add(errand);
        }
        while (!batch.full() && !urgent.isEmpty()) {
            batch.addUrgent(nextUrgent());
        }

        if (!batch.isEmpty() || obeyedWith(batch) > acknowledged) {
            urgentCalls++;
            urgentSentAt = node.clock.nanos();
            send(batch, () -> urgentCalls--, () -> {});
        } else {
            settleRecalls(batch, shard.membership.heard());
        }
        if (!urgent.isEmpty() || !errands.isEmpty()) {
            wake(0);
        }
    }

    private Counter nextUrgent() {
        urgentCount.decrementAndGet();
        return urgent.remove();
    }

    /** A flush counts on the periodic calls coming to an end, and it reports these keys too. */
    private void pumpStrangers() {
        long now = node.clock.nanos();
        long delay = strangers.nanosUntilDue(now);
        if (delay == 0 && periodicCalls < PERIODIC_CALLS && afterThisRound.isEmpty() && afterNextRound.isEmpty()) {
            Batch batch = new Batch(shard, node);
            strangers.moveTo(batch, now);
            if (!batch.isEmpty()) {
                periodicCalls++;
                send(batch, () -> periodicCalls--, this::repeatRound);
            }
            wake(0);
        } else if (delay > 0 && delay < Long.MAX_VALUE && strangersDueAt != now + delay) {
            strangersDueAt = now + delay;
            node.later(delay, this::pump);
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
        for (int looked = 0;
                leftInRound > 0 && !batch.full() && looked < 10 * Batch.CAPACITY;
                leftInRound--, looked++) {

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
                if (node.fleet.leaving() && shard.membership.retryLeaving()) {
                    wake(0);
                }
            }
        });
    }

    /**
     * Bounds the backlog: what has been evicted, and in an outage also what has expired, will not be reported. Evicted
     * quotas have room of their own, so that a flood under a short window costs them nothing.
     */
    void dropIdle(boolean evictedOnly) {
        long now = node.clock.nanos();
        Map<Window, Integer> evictedQuotas = new HashMap<>();
        for (int i = dirty.size(); i > 0; i--) {
            Counter counter = dirty.remove();
            boolean quota = counter.isAll(Counter.RETIRED | Counter.CHANGED)
                    && counter.window().isQuota();
            boolean spared =
                    quota && evictedQuotas.merge(counter.window(), 1, Integer::sum) <= 4L * node.crowdedBacklog;
            if (spared || !Batch.dropIfIdle(counter, evictedOnly, now)) {
                dirty.putBack(counter);
            } else if (quota) {
                node.ledgers.alarmLater(
                        "unreported",
                        "A long window has lost usage: more of its keys were waiting for Redis than maxKeys allows");
            }
        }
        leftInRound = Math.min(leftInRound, dirty.size());
    }
}
