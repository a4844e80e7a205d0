package dev.headgate.internal.share;

import dev.headgate.internal.share.Report.Entry;
import dev.headgate.internal.share.Report.Figure;
import dev.headgate.internal.share.Report.Grant;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Refill;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One report, from gathering its keys to applying its reply. Runs on the node's thread. */
final class Batch {
    /** Keeps the master's script to a few milliseconds. A key that asks for a share weighs more, by fleet size. */
    static final int CAPACITY = 200;

    private static final int ASK_WEIGHT = 3;

    /** Something for the master whose caller waits for the answer. */
    sealed interface Errand {
        CompletableFuture<?> done();

        default void fail() {
            done().completeExceptionally(new IllegalStateException("Redis cannot be reached; only this node knows"));
        }
    }

    /** A ban or reset. */
    record Announcement(Notice notice, CompletableFuture<Void> done) implements Errand {}

    /** What have the other counters of this key used? */
    record Question(Counter counter, CompletableFuture<Figure> done) implements Errand {}

    private record Item(
            SharedRule rule,
            Counter counter,
            Entry entry,
            @Nullable Question question) {}

    private final Shard shard;
    private final Node node;
    private final long sequence;
    private final long sentAt;
    private final List<Item> items = new ArrayList<>();
    private final List<Announcement> announcements = new ArrayList<>();
    private final Set<Counter> covered = Collections.newSetFromMap(new IdentityHashMap<>());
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

    boolean halfFull() {
        return weight >= CAPACITY / 2;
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
                describe(counter);
            }
        } finally {
            counter.unlock();
        }
    }

    /** Adds a key whose usage on other nodes is not known yet. It stays in the periodic queue as well. */
    void addStranger(Counter counter) {
        counter.lock();
        try {
            if (!counter.is(Counter.REPORTED)) {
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
            Claim claim = Claim.of(counter);
            boolean news = counter.is(Counter.CHANGED) || (claim != null && claim.needsRenewal(sentAt));
            if (!covered.contains(counter) && (force || (news && !awaitsGrant(counter)))) {
                describe(counter);
            } else {
                node.ruleOf(counter).outbox.watch(counter, news || (claim != null && claim.holdsShare()));
            }
        } finally {
            counter.unlock();
        }
    }

    void add(Errand errand) {
        if (errand instanceof Question question) {
            SharedRule rule = node.ruleOf(question.counter);
            items.add(new Item(rule, question.counter, Entries.question(rule, question.counter), question));
        } else {
            announcements.add((Announcement) errand);
        }
        weight += ASK_WEIGHT;
    }

    private static boolean awaitsGrant(Counter counter) {
        Claim claim = Claim.of(counter);
        return claim != null && claim.awaitsGrant();
    }

    private void describe(Counter counter) {
        SharedRule rule = node.ruleOf(counter);
        counter.unset(Counter.URGENT);
        Entry entry = Entries.describe(rule, counter, (int) sequence, node.clock.nanos());
        covered.add(counter);
        weight++;
        if (entry != null) {
            items.add(new Item(rule, counter, entry, null));
            weight += entry.ask().isNothing() ? 0 : ASK_WEIGHT + node.fleet.members() / 4;
        } else if (counter.is(Counter.RETIRED) && Claim.of(counter) != null) {
            rule.serveAfter(0, counter); // those who wait must move to the key's next counter
        }
    }

    void send(long position, Consumer<Boolean> then) {
        Report report = new Report(
                shard.sender(sequence, position),
                items.stream().map(Item::entry).toList(),
                announcements.stream().map(Announcement::notice).toList());
        shard.call(master -> master.report(report), reply -> end(reply, then), () -> end(null, then));
    }

    private void end(Report.@Nullable Receipt reply, Consumer<Boolean> then) {
        boolean accepted = reply != null && reply.accepted();
        if (reply != null && accepted) {
            shard.answered(sequence);
            shard.membership.catchUpTo(reply.position());
            Iterator<Grant> grants = reply.grants().iterator();
            Iterator<Figure> figures = reply.figures().iterator();
            for (Item item : items) {
                settle(item, figures.next(), item.entry.ask().isNothing() ? null : grants.next());
            }
            // Until a notice has come back, one from before it can still arrive, and would undo a reset for a moment.
            announcements.forEach(sent -> shard.membership.afterHearing(
                    reply.position(), () -> node.clock.callBack(() -> sent.done.complete(null))));
        } else {
            items.forEach(item -> settle(item, null, null));
            announcements.forEach(lost -> node.clock.callBack(lost::fail));
            if (reply != null) {
                shard.membership.beat();
            }
        }
        then.accept(accepted);
    }

    /** Without a figure, the report was lost. */
    private void settle(Item item, @Nullable Figure figure, @Nullable Grant grant) {
        if (item.question != null) {
            if (figure == null) {
                item.question.fail();
            } else {
                item.question.done.complete(figure);
            }
            return;
        }
        Counter counter = item.counter;
        long now = node.clock.nanos();
        counter.lock();
        Claim claim = Claim.of(counter);
        try {
            if (figure != null) {
                counter.elsewhere(figure.elsewhere(), sentAt, figure.lastMillis());
                UsageWatcher watcher = item.rule.watcher;
                if (watcher != null && !watcher.reported(counter, figure, now)) {
                    item.rule.outbox.touch(counter);
                }
            } else {
                item.rule.outbox.touch(counter);
            }
            Report.Bucket told = item.entry.bucket();
            Refill bucket = counter.refill();
            if (told != null && bucket != null) {
                if (figure != null) {
                    bucket.told(told.upTo());
                } else {
                    bucket.takeBack(told.handed());
                }
            }
            if (claim != null && !item.entry.ask().isNothing()) {
                claim.answered((int) sequence, item.entry, grant, sentAt, now);
            }
        } finally {
            counter.unlock();
        }
        if (claim != null) {
            item.rule.serve(counter);
        }
    }

    /** Moves an urgent key to the periodic queue, and lets its waiting requests go. */
    static void postpone(SharedRule rule, Counter counter) {
        rule.serve(counter);
        counter.lock();
        counter.unset(Counter.URGENT);
        rule.outbox.touch(counter);
        counter.unlock();
    }

    static boolean dropIfIdle(Counter counter, boolean evictedOnly, long now) {
        if (evictedOnly && !counter.is(Counter.RETIRED)) {
            return false;
        }
        counter.lock();
        counter.advance(now, 0);
        // The master may hold a share for a key that has a claim, and must hear that it is free.
        boolean idle = counter.is(Counter.RETIRED) || (counter.used() == 0 && counter.attachment() == null);
        if (idle) {
            counter.unset(Counter.DIRTY | Counter.CHANGED);
        }
        counter.unlock();
        return idle;
    }
}
