package dev.headgate.internal.share;

import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** The bans, resets and questions of one shard that wait for a report. No flood of questions holds up a ban. */
final class Errands {
    private static final int MOST_OF_A_KIND = 10_000;

    private final Queue<Batch.Errand> announcements = new LinkedBlockingQueue<>(MOST_OF_A_KIND);
    private final Queue<Batch.Errand> questions = new LinkedBlockingQueue<>(MOST_OF_A_KIND);

    /** Returns false if there is no room. */
    boolean offer(Batch.Errand errand) {
        return (errand instanceof Batch.Question ? questions : announcements).offer(errand);
    }

    boolean isEmpty() {
        return announcements.isEmpty() && questions.isEmpty();
    }

    Batch.@Nullable Errand poll() {
        Batch.Errand next = announcements.poll();
        return next != null ? next : questions.poll();
    }
}
