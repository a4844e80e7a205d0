package dev.headgate.internal.monitoring;

import dev.headgate.fleet.PeriodUsage;
import dev.headgate.internal.engine.CompiledRule;
import dev.headgate.internal.engine.CompiledRules;
import dev.headgate.internal.live.Store;
import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.usage.UsagePages;
import dev.headgate.internal.usage.UsagePages.KeyPortion;
import dev.headgate.internal.window.Window;
import dev.headgate.live.StoreException;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Streams a rule's usage a page at a time. {@code flatMap} would read ahead without bound under an iterator. */
public final class UsageExport extends Spliterators.AbstractSpliterator<PeriodUsage> {
    private final Deque<Supplier<UsagePages>> ledgers = new ArrayDeque<>();
    private @Nullable UsagePages pages;
    private Iterator<KeyPortion> page = Collections.emptyIterator();

    private UsageExport() {
        super(Long.MAX_VALUE, Spliterator.NONNULL);
    }

    /** Reads all versions of the rule: a canary may count differently. */
    public static Stream<PeriodUsage> of(CompiledRules rules, String rule, PeriodUsage.Which which) {
        CompiledRule found = rules.named(rule);
        if (found == null) {
            throw new ConfigException("rule: none is named " + Words.quote(rule)
                    + Words.hint(rule, rules.rules().stream().map(Rule::name).toList()));
        }
        var export = new UsageExport();
        for (Window window : found.windows()) {
            if (window.hasPeriods() && window.ledger() instanceof UsagePages.Origin origin) {
                long at = window.epochMillis();
                export.ledgers.add(() -> origin.read(which == PeriodUsage.Which.PREVIOUS, at));
            }
        }
        if (export.ledgers.isEmpty()) {
            throw new ConfigException(
                    "rule: " + Words.quote(rule) + " keeps no usage by period; that needs calendar, or"
                            + " the algorithm fixed-window with a per of over an hour");
        }
        return StreamSupport.stream(export, false).onClose(export::closePages);
    }

    @Override
    public boolean tryAdvance(Consumer<? super PeriodUsage> action) {
        while (page.hasNext() || turnPage()) {
            KeyPortion line = page.hasNext() ? page.next() : null;
            if (line != null && line.portion().used() > 0) {
                action.accept(new PeriodUsage(
                        line.key(),
                        Instant.ofEpochMilli(line.portion().startMillis()),
                        Instant.ofEpochMilli(line.portion().endMillis()),
                        line.portion().used()));
                return true;
            }
        }
        return false;
    }

    /** Returns false at the end. */
    private boolean turnPage() {
        if (pages == null && ledgers.isEmpty()) {
            return false;
        }
        try {
            pages = pages != null ? pages : ledgers.remove().get();
            List<KeyPortion> next = Store.await(pages.next());
            if (next == null) {
                closePages();
            } else {
                page = next.iterator();
            }
            return true;
        } catch (UncheckedIOException e) {
            throw new StoreException("The history directory cannot be read", e);
        }
    }

    private void closePages() {
        if (pages != null) {
            pages.close();
            pages = null;
        }
    }
}
