package dev.headgate.internal.engine;

import dev.headgate.decision.LimitEvent;
import dev.headgate.internal.engine.Thresholds.Crossing;
import dev.headgate.internal.share.Marks;
import dev.headgate.internal.share.Marks.ThresholdMark;
import dev.headgate.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The thresholds that wait for their mark. A mark is taken only just before the listeners hear of it, since one that is
 * taken and never told is lost for its period. All but {@link #add} runs on the listeners' thread.
 */
final class Crossings {
    private static final int LARGEST_BATCH = 200;
    private static final long MILLI = 1_000_000;
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A batch grows while the listeners get through it in this time. */
    private static final long QUICK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Marks marks;
    private final Clock clock;
    private final EventQueue<Crossing> queue;
    private final List<Crossing> batch = new ArrayList<>();
    private @Nullable CompletableFuture<List<Long>> answers;
    private String token = "";
    private int batchSize = 1;
    private long retryAt = System.nanoTime();

    Crossings(Marks marks, Clock clock, EventQueue<Crossing> queue) {
        this.marks = marks;
        this.clock = clock;
        this.queue = queue;
    }

    void add(Crossing crossing) {
        if (!queue.offer(() -> crossing)) {
            crossing.lookAgainAt(clock.nanos() + RETRY_NANOS);
        }
    }

    /** Whether there is more to do, short of waiting for the master to come back. */
    boolean busy() {
        return answers != null || (batch.isEmpty() && !queue.isEmpty());
    }

    /** Takes the next step, if it can without waiting, and returns whether it did. */
    boolean step(Consumer<LimitEvent> listeners, Runnable wake) {
        CompletableFuture<List<Long>> asked = answers;
        if (asked == null) {
            return System.nanoTime() - retryAt >= 0 && ask(wake);
        }
        if (!asked.isDone()) {
            return false;
        }
        answers = null;
        if (asked.isCompletedExceptionally()) {
            retryAt = System.nanoTime() + RETRY_NANOS;
        } else {
            tell(asked.join(), listeners);
        }
        return true;
    }

    private boolean ask(Runnable wake) {
        if (batch.isEmpty() && !queue.isEmpty()) {
            token = UUID.randomUUID().toString();
            for (Crossing next; batch.size() < batchSize && (next = queue.poll()) != null; ) {
                batch.add(next);
            }
        }
        long now = clock.nanos();
        int waiting = batch.size();
        // Its mark would be gone by now, so there is no telling whether it is news.
        batch.removeIf(crossing -> (now - crossing.end) / MILLI >= Marks.GRACE_MILLIS);
        queue.dropped.add(waiting - batch.size());
        if (!batch.isEmpty()) {
            List<ThresholdMark> wanted = batch.stream()
                    .map(crossing -> new ThresholdMark(
                            crossing.name(),
                            token + System.identityHashCode(crossing),
                            Math.floorDiv(crossing.within - now, MILLI),
                            Math.floorDiv(crossing.end - now, MILLI)))
                    .toList();
            answers = CompletableFuture.completedFuture(wanted).thenCompose(marks::take);
            var _ = answers.whenComplete((known, failure) -> wake.run());
        }
        return waiting > 0;
    }

    private void tell(List<Long> answered, Consumer<LimitEvent> listeners) {
        long began = System.nanoTime();
        for (int i = 0; i < batch.size(); i++) {
            long answer = answered.get(i);
            if (answer == Marks.TAKEN) {
                listeners.accept(batch.get(i).event);
            } else if (answer == Marks.NO_ROOM) {
                queue.dropped.increment();
            } else {
                batch.get(i).lookAgainAt(clock.nanos() + answer * MILLI);
            }
        }
        batchSize = System.nanoTime() - began < QUICK_NANOS ? Math.min(LARGEST_BATCH, 2 * batch.size()) : 1;
        batch.clear();
    }

    /** Counts those that will not be told any more. */
    void abandon() {
        queue.dropped.add(batch.size());
        queue.abandon();
    }
}
