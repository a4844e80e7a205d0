package dev.headgate.internal.share;

import dev.headgate.internal.share.Report.Ask;
import dev.headgate.internal.share.Report.Entry;
import dev.headgate.internal.share.Report.Figure;
import dev.headgate.internal.share.Report.Grant;
import dev.headgate.internal.share.Report.Receipt;
import dev.headgate.internal.share.Report.Sharing;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** A master of one shard and five members, which says what a test tells it to and records the reports. */
final class ScriptedMaster implements Master {
    /** Every report that was sent, answered or not. */
    final List<Report> reports = new ArrayList<>();

    Function<Ask, Grant> grants = ask -> grant(ask.want(), 0);
    Duration roundTrip = Duration.ofMillis(1);
    boolean silent;
    boolean moving;
    int reportsToLose;

    private final FakeClock clock;
    private final List<Notice> stored = new ArrayList<>();
    private Consumer<Notice> listener;

    ScriptedMaster(FakeClock clock) {
        this.clock = clock;
    }

    /** A grant for a client that has never been over its limit. */
    static Grant grant(int share, long retryMillis) {
        return new Grant(share, true, Sharing.BY_NEED, 0, -Integer.MAX_VALUE, retryMillis);
    }

    /** Stores a notice that the node does not hear. */
    Notice store(Notice.Type kind, String name, long millis) {
        var notice = new Notice(kind, 0, stored.size() + 1, name, millis);
        stored.add(notice);
        return notice;
    }

    void publish(Notice.Type kind, String name, long millis) {
        listener.accept(store(kind, name, millis));
        clock.advance(Duration.ZERO);
    }

    List<Entry> entries() {
        return reports.stream().flatMap(report -> report.entries().stream()).toList();
    }

    @Override
    public int shards() {
        return 1;
    }

    @Override
    public CompletableFuture<Void> listen(Consumer<Notice> notices, Consumer<Totals> totals) {
        listener = notices;
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public CompletableFuture<Beat.Roster> beat(Beat beat) {
        List<Notice> missed = List.copyOf(stored.subList((int) beat.heard(), stored.size()));
        return reply(new Beat.Roster(1, clock.epochMillis(), 5, 5, false, stored.size(), false, missed));
    }

    @Override
    public CompletableFuture<Receipt> report(Report report) {
        reports.add(report);
        if (reportsToLose-- > 0) {
            return new CompletableFuture<>();
        }
        List<Grant> granted = report.entries().stream()
                .map(Entry::ask)
                .filter(ask -> !ask.isNothing())
                .map(grants)
                .toList();
        return reply(new Receipt(
                true,
                stored.size(),
                granted,
                Collections.nCopies(report.entries().size(), Figure.NONE)));
    }

    private <T> CompletableFuture<T> reply(T answer) {
        var reply = new CompletableFuture<T>();
        if (moving) {
            reply.completeExceptionally(new TryAgain("The slot moves"));
        } else if (!silent) {
            clock.schedule(roundTrip.toNanos(), () -> reply.complete(answer));
        }
        return reply;
    }

    @Override
    public void close() {}
}
