package dev.headgate.share;

import dev.headgate.share.Report.Entry;
import dev.headgate.share.Report.Grant;
import dev.headgate.window.Counter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One report, from gathering its keys to applying its reply. Runs on the node's thread. */
final class Batch {
    /** Keeps the master's script to a few milliseconds. A key that asks for a share weighs more, by fleet size. */
    private static final int CAPACITY = 200;

    private static final int ASK_WEIGHT = 3;

    /** A ban or reset on its way to the master. */
    record Announcement(Notice notice, CompletableFuture<Void> done) {
        void fail() {
            done.completeExceptionally(new IllegalStateException("Redis cannot be reached; only this node knows"));
        }
    }

    private record Item(SharedRule rule, Counter counter, Entry entry) {}

    private final Shard shard;
    private final Node node;
    private final long sequence;
    private final long sentAt;
    private final List<Item> items = new ArrayList<>();
    private final List<Announcement> announcements = new ArrayList<>();
    private final Set<Counter> covered = new HashSet<>();
    private int weight;

    Batch(Shard shard, Node node) {
        this.shard = shard;
        this.node = node;
        this.sequence = shard.nextSequence();
        this.sentAt = node.clock.nanos();
    }

    boolean full() {
        return weight >= CAPACITY;
    }

    boolean isEmpty() {
        return items.isEmpty() && announcements.isEmpty();
    }

    /** Returns whether the master will be up to date on the counter once it has this batch. */
    boolean covers(Counter counter) {
        return covered.contains(counter);
    }

    /** A key that awaits a grant stays flagged, and is queued again when the grant has come. */
    void addUrgent(Counter counter) {
        if (covered.contains(counter)) {
            // A request queued it again meanwhile. The master would take a second entry for a repeat.
            shard.reporter.soon(counter);
            weight = CAPACITY;
            return;
        }
        counter.lock();
        try {
            if (!awaitsGrant(counter) && counter.is(Counter.URGENT)) {
                counter.unset(Counter.URGENT);
                describe(counter);
            }
        } finally {
            counter.unlock();
        }
    }

    /** With {@code force}, a key that awaits a grant is reported anyway, and that grant is ignored. */
    void addPeriodic(Counter counter, boolean force) {
        counter.lock();
        try {
            counter.unset(Counter.DIRTY);
            if (force || !awaitsGrant(counter)) {
                counter.unset(Counter.URGENT);
                describe(counter);
            } else {
                node.ruleOf(counter).outbox.touch(counter);
            }
        } finally {
            counter.unlock();
        }
    }

    void add(Announcement announcement) {
        announcements.add(announcement);
        weight += ASK_WEIGHT;
    }

    private static boolean awaitsGrant(Counter counter) {
        Claim claim = Claim.of(counter);
        return claim != null && claim.awaited != 0;
    }

    private void describe(Counter counter) {
        SharedRule rule = node.ruleOf(counter);
        Entry entry = node.negotiator.describe(rule, counter, (int) sequence, node.clock.nanos());
        covered.add(counter);
        weight++;
        if (entry != null) {
            items.add(new Item(rule, counter, entry));
            weight += entry.ask().isNothing() ? 0 : ASK_WEIGHT + node.standing.members() / 4;
        }
    }

    void send(long position, Consumer<Boolean> then) {
        Report report = new Report(
                shard.sender(sequence, position),
                items.stream().map(Item::entry).toList(),
                announcements.stream().map(Announcement::notice).toList());
        shard.call(master -> master.report(report), reply -> end(reply, then), () -> end(null, then));
    }

    private void end(Report.@Nullable Reply reply, Consumer<Boolean> then) {
        boolean accepted = reply != null && reply.accepted();
        if (reply != null && accepted) {
            shard.answered(sequence);
            shard.membership.catchUpTo(reply.position());
            Iterator<Grant> grants = reply.grants().iterator();
            for (Item item : items) {
                if (!item.entry.ask().isNothing()) {
                    settle(item, grants.next());
                }
            }
            announcements.forEach(sent -> node.clock.callBack(() -> sent.done.complete(null)));
        } else {
            items.forEach(item -> settle(item, null));
            announcements.forEach(lost -> node.clock.callBack(lost::fail));
            if (reply != null) {
                shard.membership.beat();
            }
        }
        then.accept(accepted);
    }

    private void settle(Item item, @Nullable Grant grant) {
        Counter counter = item.counter;
        CompletableFuture<Void> answer = null;
        counter.lock();
        try {
            Claim claim = Claim.of(counter);
            if (claim != null && claim.awaited == (int) sequence) {
                claim.awaited = 0;
                boolean heldBack = counter.is(Counter.URGENT);
                counter.unset(Counter.URGENT);
                long now = node.clock.nanos();
                if (grant == null
                        || node.negotiator.accept(item.rule, counter, claim, item.entry, grant, sentAt, now)) {
                    answer = claim.answer;
                    claim.answer = null;
                }
                if (heldBack || grant == null) {
                    item.rule.outbox.hurry(counter);
                }
            }
            if (grant == null) {
                item.rule.outbox.touch(counter);
            }
        } finally {
            counter.unlock();
        }
        if (answer != null) {
            answer.complete(null);
        }
    }

    /** Moves an urgent key to the periodic queue, and lets its waiting requests go. */
    static void postpone(SharedRule rule, Counter counter) {
        counter.lock();
        counter.unset(Counter.URGENT);
        rule.outbox.touch(counter);
        Claim claim = Claim.of(counter);
        CompletableFuture<Void> answer = claim == null ? null : claim.answer;
        if (claim != null) {
            claim.answer = null;
        }
        counter.unlock();
        if (answer != null) {
            answer.complete(null);
        }
    }

    static boolean dropIfIdle(Counter counter, long now) {
        counter.lock();
        counter.advance(now, 0);
        Claim claim = Claim.of(counter);
        boolean idle = counter.is(Counter.RETIRED) || (counter.used() == 0 && (claim == null || !claim.recalled));
        if (idle) {
            counter.unset(Counter.DIRTY);
            if (claim != null) {
                claim.share = 0;
            }
        }
        counter.unlock();
        return idle;
    }
}
