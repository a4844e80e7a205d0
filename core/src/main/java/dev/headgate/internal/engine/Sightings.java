package dev.headgate.internal.engine;

import dev.headgate.internal.share.Marks;
import dev.headgate.internal.share.Marks.ThresholdMark;
import dev.headgate.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/**
 * What any node has seen in the last hour or two, by names of which there are few. A sighting is kept as a mark, so it holds
 * for the fleet and across a restart. No method blocks.
 */
public final class Sightings {
    private static final long LIFE_NANOS = TimeUnit.HOURS.toNanos(2);
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int MOST_WAITING = 4_096;

    private record Deferred(long since, Runnable task) {}

    private final Map<String, Sighting> byName = new ConcurrentHashMap<>();
    private final Marks marks;
    private final Clock clock;

    Sightings(Marks marks, Clock clock) {
        this.marks = marks;
        this.clock = clock;
    }

    public void see(String name) {
        of(name).see();
    }

    /** Whether this node knows of a sighting. */
    public boolean isSeen(String name) {
        return clock.nanos() < of(name).until;
    }

    /** Runs a short task if any node has seen this, or does within a second. */
    public void ifSeen(String name, Runnable task) {
        if (isSeen(name)) {
            task.run();
        } else {
            of(name).await(task);
        }
    }

    private Sighting of(String name) {
        return byName.computeIfAbsent(name, Sighting::new);
    }

    private final class Sighting {
        private final String name;
        private final Deque<Deferred> waiting = new ArrayDeque<>();
        private volatile long until;
        private volatile long tellAt;
        private boolean asking;

        Sighting(String name) {
            this.name = name;
        }

        void see() {
            long now = clock.nanos();
            if (now >= tellAt) {
                tellAt = now + LIFE_NANOS / 2;
                holdUntil(now + LIFE_NANOS);
                take(LIFE_NANOS, answer -> {
                    if (answer == Marks.NO_ROOM) {
                        tellAt = clock.nanos() + PAUSE_NANOS;
                    }
                });
            }
        }

        void await(Runnable task) {
            synchronized (this) {
                if (waiting.size() == MOST_WAITING) {
                    waiting.remove();
                }
                waiting.add(new Deferred(clock.nanos(), task));
                if (asking) {
                    return;
                }
                asking = true;
            }
            ask();
        }

        /** A mark that ends at once leaves no trace, and the answer tells of one in its way. */
        private void ask() {
            long askedAt = clock.nanos();
            take(0, answer -> {
                if (answer > 0) {
                    holdUntil(clock.nanos() + TimeUnit.MILLISECONDS.toNanos(answer));
                } else if (answer == Marks.TAKEN) {
                    // Later ones get another look, since a sighting may still be on its way to the master.
                    dropUpTo(askedAt - PAUSE_NANOS);
                }
                clock.schedule(PAUSE_NANOS, this::askAgain);
            });
        }

        private synchronized void dropUpTo(long time) {
            waiting.removeIf(one -> one.since <= time);
        }

        private void askAgain() {
            synchronized (this) {
                asking = !waiting.isEmpty();
                if (!asking) {
                    return;
                }
            }
            ask();
        }

        private void holdUntil(long time) {
            List<Deferred> due;
            synchronized (this) {
                until = Math.max(until, time);
                due = new ArrayList<>(waiting);
                waiting.clear();
            }
            due.forEach(one -> one.task.run());
        }

        /** A failure is answered as {@link Marks#NO_ROOM}. The marks may be on disk, so no request's thread takes one. */
        private void take(long nanos, LongConsumer then) {
            long millis = TimeUnit.NANOSECONDS.toMillis(nanos);
            var mark = new ThresholdMark("seen\n" + name, UUID.randomUUID().toString(), millis, millis);
            clock.callBack(() -> {
                var _ = CompletableFuture.completedFuture(List.of(mark))
                        .thenCompose(marks::take)
                        .whenComplete((answers, failure) ->
                                clock.callBack(() -> then.accept(answers == null ? Marks.NO_ROOM : answers.get(0))));
            });
        }
    }
}
