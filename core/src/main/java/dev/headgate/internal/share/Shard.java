package dev.headgate.internal.share;

import dev.headgate.internal.syntax.Causes;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The node's calls to one shard of the master, and the breaker that watches them. Runs on the node's thread. */
final class Shard {
    static final long PROBE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int STRIKES_TO_OPEN = 3;
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    /** The first call also loads code and scripts, and nothing is known of the distance. */
    private static final long FIRST_CALL_NANOS = TimeUnit.MILLISECONDS.toNanos(1_500);

    private static final int SLOW_CALLS_PER_TIMEOUT = 4;

    final int index;
    final Membership membership;
    final Reporter reporter;
    private final Node node;
    private volatile int strikes;
    private volatile boolean coolingDown;
    private volatile long answeredAt = Long.MIN_VALUE;
    private long struckAt;
    private long giveUpAt = Long.MAX_VALUE;
    private long sequence;
    private long answered;

    Shard(int index, Node node) {
        this.index = index;
        this.node = node;
        this.membership = new Membership(this, node);
        this.reporter = new Reporter(this, node);
    }

    /** Returns whether the breaker is open. */
    boolean down() {
        return strikes >= STRIKES_TO_OPEN;
    }

    boolean coolingDown() {
        return coolingDown && !down();
    }

    void coolingDown(boolean value) {
        coolingDown = value;
    }

    /** Returns whether shares can move. */
    boolean sharing() {
        return !coolingDown && !down() && answeredAt != Long.MIN_VALUE;
    }

    /** Returns whether the last call was answered in time. */
    boolean prompt() {
        return strikes == 0;
    }

    long nextSequence() {
        // Zero in the low bits means "none" to a claim.
        return (int) ++sequence == 0 ? ++sequence : sequence;
    }

    Sender sender(long messageSequence, long position) {
        return new Sender(
                index, node.id, messageSequence, answered, membership.epoch(), position, node.fleet.far(), (int)
                        (node.fleet.roundTripNanos() / 1_000_000));
    }

    long answeredAt() {
        return answeredAt;
    }

    /** Returns whether the master has recorded a message that was sent after this one. */
    boolean answeredAfter(long messageSequence) {
        return answered > messageSequence;
    }

    /** Notes that the master has recorded a message. */
    void answered(long messageSequence) {
        answeredAt = node.clock.nanos();
        answered = Math.max(answered, messageSequence);
    }

    /** Sends a message. Exactly one of the two handlers runs, on the node's thread. */
    <T> void call(Function<Master, CompletableFuture<T>> send, Consumer<T> onReply, Runnable onFailure) {
        new Call<T>(send, onReply, onFailure).start();
    }

    /** Only a heartbeat closes the breaker, since its reply says whether the master still knows the node. */
    void close() {
        strikes = 0;
        node.prober.probeAll();
    }

    private void strike(long sentAt, @Nullable Throwable cause) {
        node.failed(cause);
        // Calls that were under way together count once, so a single pause does not open the breaker.
        if (sentAt >= struckAt) {
            struckAt = node.clock.nanos() + 1;
            node.suspectAll();
            strikes = Math.min(STRIKES_TO_OPEN, strikes + 1);
            if (down()) {
                node.prober.probeSoon();
            } else {
                node.later(RETRY_NANOS, membership::probe);
            }
            node.refresh();
            reporter.reconsider();
        }
    }

    private long slowNanos() {
        long configured = node.settings.slowCall().toNanos();
        if (membership.epoch() == 0) {
            return Math.max(configured, FIRST_CALL_NANOS);
        }
        // A master that has become slower is still of use, as long as a request can wait for it.
        long bearable =
                Math.min(node.roundTrips.recent(), node.settings.maxWait().toNanos() / 4);
        return Math.max(configured, Math.max(node.roundTrips.best(), bearable) + configured * 3 / 4);
    }

    /** Whether to go on waiting for a slot that moves. The breaker must open before waiting requests give up. */
    private boolean awaitsMove() {
        long now = node.clock.nanos();
        long patience = reporter.pressed()
                ? Math.max(PROBE_NANOS, node.settings.maxWait().toNanos() * 2 / 3)
                : 2 * node.settings.reportInterval().toNanos();
        giveUpAt = Math.min(giveUpAt, now + patience);
        return !down() && now < giveUpAt;
    }

    private final class Call<T> {
        private final Function<Master, CompletableFuture<T>> send;
        private final Consumer<T> onReply;
        private final Runnable onFailure;
        private final long sentAt = node.clock.nanos();
        private final long slowNanos = slowNanos();
        private boolean ended;

        Call(Function<Master, CompletableFuture<T>> send, Consumer<T> onReply, Runnable onFailure) {
            this.send = send;
            this.onReply = onReply;
            this.onFailure = onFailure;
        }

        void start() {
            var _ = send.apply(node.master).whenComplete((reply, error) -> {
                long took = node.clock.nanos() - sentAt;
                node.later(0, () -> end(reply, error, took));
            });
            node.later(slowNanos, this::overdue);
        }

        private void overdue() {
            if (!ended) {
                strike(
                        sentAt,
                        new TimeoutException("Redis cannot be reached: no answer in " + slowNanos / 1_000_000 + " ms"));
                node.later(slowNanos * (SLOW_CALLS_PER_TIMEOUT - 1), () -> end(null, null, 0));
            }
        }

        private void end(@Nullable T reply, @Nullable Throwable error, long took) {
            if (reply != null) {
                node.measured(took);
                giveUpAt = Long.MAX_VALUE;
            }
            if (ended) {
                return;
            }
            ended = true;
            if (error != null && Causes.root(error) instanceof Master.TryAgain && awaitsMove()) {
                node.later(RETRY_NANOS, () -> call(send, onReply, onFailure));
                return;
            }
            if (reply == null) {
                strike(sentAt, error);
                onFailure.run();
                return;
            }
            // A master that cannot write still turns reports away, which is no sign of health.
            boolean turnedAway = reply instanceof Report.Receipt receipt && !receipt.accepted();
            if (took <= slowNanos && !down() && !turnedAway) {
                strikes = 0;
            }
            onReply.accept(reply);
        }
    }

    /** Returns whether a call sent at that time and answered now was quick enough to close the breaker. */
    boolean inTime(long sentAt) {
        return node.clock.nanos() - sentAt <= slowNanos();
    }
}
