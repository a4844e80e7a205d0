package dev.headgate.simulation;

import dev.headgate.internal.share.Beat;
import dev.headgate.internal.share.Census;
import dev.headgate.internal.share.Master;
import dev.headgate.internal.share.Notice;
import dev.headgate.internal.share.Report;
import dev.headgate.internal.share.Totals;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Passes a node's messages on, and notes its stored shares. */
final class WatchedMaster implements Master, Census.Exchange {
    private static final Report.Grant NONE = new Report.Grant(0, true, Report.Sharing.BY_NEED, 0, 0, 0);

    private final Master master;
    private final Map<String, Report.Grant> grants = new HashMap<>();
    private final Set<String> unanswered = new HashSet<>();
    private final Set<String> withPermits = new HashSet<>();
    long entries;
    long censuses;

    WatchedMaster(Master master) {
        this.master = master;
    }

    int share(String key) {
        return grants.getOrDefault(key, NONE).share();
    }

    boolean holds(String key) {
        return share(key) > 0 || withPermits.contains(key) || unanswered.contains(key);
    }

    boolean contended(String key) {
        return grants.getOrDefault(key, NONE).sharing() == Report.Sharing.FAIR;
    }

    @Override
    public CompletableFuture<Report.Receipt> report(Report report) {
        entries += report.entries().size();
        report.entries().stream()
                .filter(entry -> !entry.ask().isNothing() || share(key(entry)) > 0)
                .forEach(entry -> unanswered.add(key(entry)));

        return master.report(report).thenApply(reply -> {
            Iterator<Report.Grant> granted = reply.grants().iterator();
            for (Report.Entry entry : report.entries()) {
                if (reply.accepted() && !entry.question()) {
                    String key = key(entry);
                    unanswered.remove(key);
                    withPermits.remove(key);
                    if (entry.terms().permits() && !entry.usage().isEmpty()) {
                        withPermits.add(key);
                    }
                    grants.put(key, entry.ask().isNothing() ? NONE : granted.next());
                }
            }
            return reply;
        });
    }

    private static String key(Report.Entry entry) {
        return entry.name().substring(entry.name().indexOf('\n') + 1);
    }

    @Override
    public CompletableFuture<List<List<Census.Row>>> census(Census.Post post) {
        censuses++;
        return ((Census.Exchange) master).census(post);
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
        return master.beat(beat);
    }

    @Override
    public void close() {
        master.close();
    }
}
