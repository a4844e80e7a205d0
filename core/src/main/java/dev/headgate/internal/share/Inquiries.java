package dev.headgate.internal.share;

import dev.headgate.internal.share.Report.Figure;
import dev.headgate.internal.window.Counter;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One rule's questions to the master about what the fleet has used. An answer serves all who ask of that key for a
 * moment, so polling costs Redis no more the faster it goes.
 */
final class Inquiries {
    private static final long REUSE_NANOS = 500_000_000;

    /** An answer leaves out the usage of the counter that asked. */
    private record Asker(Object key, int serial) {}

    private record Inquiry(long askedAt, CompletableFuture<Figure> answer) {}

    private final Map<Asker, Inquiry> recent = new ConcurrentHashMap<>();
    private final Outbox outbox;
    private final Node node;

    Inquiries(Outbox outbox, Node node) {
        this.outbox = outbox;
        this.node = node;
    }

    /** Tells the counter its figure, and completes with it. Hold no counter's lock. */
    CompletableFuture<Figure> ask(Counter counter) {
        Asker asker = new Asker(counter.key(), counter.serial());
        Inquiry fresh = new Inquiry(node.clock.nanos(), new CompletableFuture<>());
        Inquiry known = recent.putIfAbsent(asker, fresh);
        Inquiry inquiry = known != null ? known : fresh;
        if (known == null) {
            send(asker, counter, fresh);
        }
        return inquiry.answer.thenApply(figure -> {
            counter.lock();
            counter.elsewhere(figure.elsewhere(), inquiry.askedAt, figure.lastMillis());
            counter.unlock();
            return figure;
        });
    }

    private void send(Asker asker, Counter counter, Inquiry inquiry) {
        var question = new Batch.Question(counter, inquiry.answer);
        var _ = inquiry.answer.whenComplete((figure, failure) -> {
            if (failure != null) {
                recent.remove(asker, inquiry);
            } else {
                node.later(REUSE_NANOS, () -> recent.remove(asker, inquiry));
            }
        });
        node.later(node.settings.exactTimeout().toNanos(), question::fail);
        outbox.shard(counter.key()).reporter.run(question);
        if (node.stopped()) {
            question.fail();
        }
    }

    /** Forgets the answers, after a reset. */
    void forget() {
        recent.values().removeIf(inquiry -> inquiry.answer.isDone());
    }

    /** Fails the questions that are open, since a node that has stopped hears nothing more. */
    void abandon() {
        recent.values().forEach(inquiry -> inquiry.answer.cancel(false));
    }
}
