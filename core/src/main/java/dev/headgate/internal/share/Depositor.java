package dev.headgate.internal.share;

import dev.headgate.internal.share.LedgerMaster.Booking;
import dev.headgate.internal.share.LedgerMaster.Deposit;
import dev.headgate.internal.usage.Changes.KeyChange;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Keys;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Sends one shard's deposits in order, one at a time, and each unchanged until it is answered. The last few are kept,
 * for a master that has lost them in a failover. Runs on the node's thread, but for {@link #flush} and {@link #hurry}.
 */
final class Depositor {
    /** Keeps the master's script to a millisecond or two. */
    private static final int MOST_BOOKINGS = 100;

    private static final int KEPT_BOOKINGS = 1_000;

    private static final int STEP_KEYS = 2_000;

    /** The master forgets a silent node's number after a week. */
    private static final long REMEMBERED_NANOS = 6 * 86_400_000_000_000L;

    private final Shard shard;
    private final Node node;
    private final Ledgers ledgers;
    private final Deque<Deposit> unanswered = new ConcurrentLinkedDeque<>();
    private final Deque<Deposit> answered = new ArrayDeque<>();
    private final AtomicBoolean hurried = new AtomicBoolean();
    private final Deque<SharedLedger> rules = new ArrayDeque<>();
    private Iterator<Object> keys = Collections.emptyIterator();
    private @Nullable SharedLedger rule;
    private @Nullable CompletableFuture<Void> round;
    private @Nullable CompletableFuture<Void> nextRound;
    private int keptBookings;
    private long numbered;

    /** The last number that the master is known to have had, and in which of its epochs. */
    private long confirmed;

    private long confirmedEpoch;
    private long confirmedAt;

    /**
     * A failover begins an epoch only if it loses a heartbeat or a report, so the last deposit could go unnoticed. This
     * is the shard's sequence at that deposit, until the master has been seen to have both it and a later message; then 0.
     */
    private long doubtedSince;

    Depositor(Shard shard, Node node, Ledgers ledgers) {
        this.shard = shard;
        this.node = node;
        this.ledgers = ledgers;
    }

    /** Completes once the master has all changes until now, and fails if it does not answer. */
    CompletableFuture<Void> flush() {
        var asked = new CompletableFuture<CompletableFuture<Void>>();
        node.later(0, () -> {
            checkLast();
            asked.complete(askForRound());
        });
        return asked.thenCompose(done -> done);
    }

    /** Starts a round before its time, while keys pile up. */
    void hurry() {
        if (!hurried.get() && hurried.compareAndSet(false, true)) {
            // After a failure, the next period's round is soon enough.
            var _ = flush();
        }
    }

    void everyPeriod() {
        if (round == null && !ledgers.all().isEmpty()) {
            if (shard.answeredAfter(doubtedSince) && checkLast()) {
                doubtedSince = 0;
            }
            var _ = askForRound();
        }
    }

    /** Has the master asked whether it still has the last deposit, unless the next one will show that. */
    private boolean checkLast() {
        boolean check = doubtedSince != 0 && round == null && unanswered.isEmpty() && !shard.down() && !owes();
        if (check) {
            addEmpty();
        }
        return check;
    }

    /** The answer to it says how much the master has. */
    private void addEmpty() {
        unanswered.add(new Deposit(++numbered, 0, List.of()));
    }

    private CompletableFuture<Void> askForRound() {
        CompletableFuture<Void> asked = nextRound != null ? nextRound : new CompletableFuture<>();
        nextRound = asked;
        if (round == null) {
            beginRound();
        }
        return asked;
    }

    private void beginRound() {
        round = nextRound;
        nextRound = null;
        rewind();
        if (node.clock.nanos() - confirmedAt > REMEMBERED_NANOS) {
            forgetAnswered(0);
        }
        if (confirmed > 0 && confirmedEpoch != shard.membership.epoch() && unanswered.isEmpty()) {
            addEmpty(); // the master may have lost data
        }
        step();
    }

    private void step() {
        // Amounts that are gathered before the node has heard of every reset would be taken to date from before them.
        // An open breaker is no obstacle: a master that is too slow for requests still serves a node that is stopping.
        boolean open = shard.membership.caughtUp();
        if (unanswered.isEmpty() && open) {
            gather();
        }
        Deposit deposit = unanswered.peek();
        if (deposit == null || !open) {
            endRound(deposit == null && (open || !owes()));
            return;
        }
        long after = confirmed;
        shard.call(
                master -> ledgers.master().deposit(shard.index, node.id, after, deposit),
                last -> accept(deposit, last),
                () -> endRound(false));
    }

    private void gather() {
        List<Booking> bookings = new ArrayList<>();
        while (bookings.size() < MOST_BOOKINGS && (keys.hasNext() || !rules.isEmpty())) {
            if (rule != null && keys.hasNext()) {
                Object key = keys.next();
                KeyChange change = rule.changes(shard.index).take(key);
                if (change != null) {
                    bookings.add(new Booking(rule.account, Keys.text(key), change.wipe(), change.portions()));
                }
            } else {
                rule = rules.remove();
                keys = rule.changes(shard.index).keys().iterator();
            }
        }
        if (!bookings.isEmpty()) {
            unanswered.add(new Deposit(++numbered, shard.membership.heard(), bookings));
        }
    }

    private void accept(Deposit deposit, long last) {
        confirmedAt = node.clock.nanos();
        confirmedEpoch = shard.membership.epoch();
        if (last >= deposit.number()) {
            confirmed = deposit.number();
            doubtedSince = deposit.bookings().isEmpty() ? doubtedSince : shard.nextSequence();
            answered.add(unanswered.remove());
            keptBookings += weight(deposit);
            while (keptBookings > KEPT_BOOKINGS) {
                keptBookings -= weight(answered.remove());
            }
            step();
            return;
        }
        while (!answered.isEmpty() && answered.getLast().number() > last) {
            unanswered.addFirst(answered.removeLast());
        }
        forgetAnswered(last);
        boolean gap = unanswered.getFirst().number() > last + 1;
        if (gap || last == 0) {
            ledgers.alarms.raise(
                    "lost",
                    "Redis has lost data, so the usage that it lists may be too low; turn on its persistence",
                    node.clock.nanos());
        }
        if (gap && last == 0) {
            beginAgain();
        } else {
            step();
        }
    }

    /** The master has nothing from this node, so it gets all that the counters still know. */
    private void beginAgain() {
        while (!unanswered.isEmpty()) {
            for (Booking booking : unanswered.removeLast().bookings()) {
                ledgers.ledger(booking.account())
                        .changes(shard.index)
                        .putBack(Keys.parse(booking.key()), booking.portions());
            }
        }
        restate(new ArrayDeque<>(node.rules()), Collections.emptyIterator());
    }

    private void restate(Deque<SharedRule> rest, Iterator<Counter> counters) {
        for (int i = 0; i < STEP_KEYS && counters.hasNext(); i++) {
            Counter counter = counters.next();
            if (counter.window().ledger() instanceof SharedLedger ledger) {
                ledger.restate(counter, shard.index);
            }
        }
        rest.removeIf(shared -> shared.table.window().ledger() == null);
        if (counters.hasNext()) {
            node.later(0, () -> restate(rest, counters));
        } else if (!rest.isEmpty()) {
            Iterator<Counter> next = rest.remove().table.counters().iterator();
            node.later(0, () -> restate(rest, next));
        } else {
            rewind();
            step();
        }
    }

    private void rewind() {
        rules.clear();
        rules.addAll(ledgers.all());
        keys = Collections.emptyIterator();
    }

    /** Whether anything has yet to reach the master. Only a hint on other threads. */
    boolean owes() {
        return unanswered.stream().anyMatch(deposit -> !deposit.bookings().isEmpty())
                || ledgers.all().stream()
                        .anyMatch(ledger -> !ledger.changes(shard.index).keys().isEmpty());
    }

    private void forgetAnswered(long last) {
        answered.clear();
        keptBookings = 0;
        confirmed = last;
    }

    private static int weight(Deposit deposit) {
        return Math.max(1, deposit.bookings().size());
    }

    private void endRound(boolean whole) {
        CompletableFuture<Void> ended = round;
        round = null;
        if (whole) {
            hurried.set(false);
        }
        if (nextRound != null) {
            beginRound();
        }
        if (ended != null && whole) {
            ended.complete(null);
        } else if (ended != null) {
            ended.completeExceptionally(new IllegalStateException("Redis cannot be reached"));
        }
    }
}
