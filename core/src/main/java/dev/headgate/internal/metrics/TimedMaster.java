package dev.headgate.internal.metrics;

import dev.headgate.internal.share.Beat;
import dev.headgate.internal.share.Master;
import dev.headgate.internal.share.Notice;
import dev.headgate.internal.share.Report;
import dev.headgate.internal.share.Totals;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Times a node's calls to the master from outside, so that the node's state machine knows nothing of meters. */
public final class TimedMaster implements Master {
    private final Master master;
    private volatile LongConsumer times = nanos -> {};
    private volatile long answeredAt = System.nanoTime();

    public TimedMaster(Master master) {
        this.master = master;
    }

    void onTime(LongConsumer listener) {
        times = listener;
    }

    double secondsSinceAnswer() {
        return (System.nanoTime() - answeredAt) / 1e9;
    }

    @Override
    public int shards() {
        return master.shards();
    }

    @Override
    public CompletableFuture<Void> listen(Consumer<Notice> listener, Consumer<Totals> totals) {
        return master.listen(listener, totals);
    }

    @Override
    public CompletableFuture<Beat.Roster> beat(Beat beat) {
        return timed(System.nanoTime(), master.beat(beat));
    }

    @Override
    public CompletableFuture<Report.Receipt> report(Report report) {
        return timed(System.nanoTime(), master.report(report));
    }

    @Override
    public @Nullable String problem() {
        return master.problem();
    }

    private <T> CompletableFuture<T> timed(long start, CompletableFuture<T> call) {
        var unused = call.thenRun(() -> {
            long now = System.nanoTime();
            answeredAt = now;
            times.accept(now - start);
        });
        return call;
    }

    @Override
    public void close() {
        master.close();
    }
}
