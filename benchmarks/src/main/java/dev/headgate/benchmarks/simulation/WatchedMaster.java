package dev.headgate.benchmarks.simulation;

import dev.headgate.share.Beat;
import dev.headgate.share.Master;
import dev.headgate.share.Notice;
import dev.headgate.share.Report;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Passes a node's messages on, and notes its stored share, for runs that have one key. */
final class WatchedMaster implements Master {
    private final Master master;
    int share;
    long entries;

    WatchedMaster(Master master) {
        this.master = master;
    }

    @Override
    public CompletableFuture<Report.Reply> report(Report report) {
        entries += report.entries().size();
        report.entries().forEach(entry -> share = entry.ask().keep());
        return master.report(report).thenApply(reply -> {
            reply.grants().forEach(grant -> share = grant.share());
            return reply;
        });
    }

    @Override
    public int shards() {
        return master.shards();
    }

    @Override
    public CompletableFuture<Void> listen(Consumer<Notice> listener) {
        return master.listen(listener);
    }

    @Override
    public CompletableFuture<Beat.Reply> beat(Beat beat) {
        return master.beat(beat);
    }

    @Override
    public void close() {
        master.close();
    }
}
