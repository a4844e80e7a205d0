package dev.headgate.internal.monitoring;

import dev.headgate.fleet.KeyUsage;
import dev.headgate.fleet.KeyUsage.Holding;
import dev.headgate.internal.engine.CompiledRule;
import dev.headgate.internal.engine.CompiledRules;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.KeyView;
import dev.headgate.internal.rule.Cohort;
import dev.headgate.internal.share.Shares;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Looks up single keys, by a rule's name or label and the key's text form. */
public final class Inspector {
    private static final int LONGEST_KEY = 8_192;

    private final Engine engine;
    private final String region;
    private final @Nullable Board board;

    Inspector(Engine engine, String region, @Nullable Board board) {
        this.engine = engine;
        this.region = region;
        this.board = board;
    }

    /** Throws {@link ConfigException} if there is no such rule, or the text is not a key's. */
    public KeyView key(String rule, String text) {
        if (text.length() > LONGEST_KEY) {
            throw new ConfigException("key: is longer than the limit of " + LONGEST_KEY + " characters");
        }
        // A canary's label stands for the whole rule, which knows the side that each key is on.
        String name = rule.endsWith(Cohort.CANARY_SUFFIX) && engine.rules().named(rule) == null
                ? rule.substring(0, rule.lastIndexOf(':'))
                : rule;
        CompiledRule found = find(name);
        if (text.isEmpty() && !found.rule().by().isEmpty()) {
            throw new ConfigException("key: is empty, but rule " + Words.quote(rule) + " counts by "
                    + found.rule().by());
        }
        try {
            return new KeyView(found, name, text);
        } catch (NumberFormatException e) {
            throw new ConfigException("key: a backslash starts four hex digits; write a plain one as \\005c", e);
        }
    }

    public CompletableFuture<KeyUsage> usage(String rule, String text) {
        KeyView key = key(rule, text);
        KeyView.Local here = key.local();
        Shares.Place place = key.place();
        CompletableFuture<List<Holding>> holdings = board == null || place == null
                ? CompletableFuture.completedFuture(List.of(new Holding(region, here.used(), here.limit())))
                : board.holdings(place);
        return holdings.thenApply(rows -> new KeyUsage(
                rule,
                key.text(),
                here.limit(),
                rows.stream().mapToLong(Holding::used).sum(),
                here.blockedNanos() / 1_000_000,
                key.exempt(),
                key.inCanary(),
                byRegion(rows)));
    }

    private static List<Holding> byRegion(List<Holding> rows) {
        Map<String, Holding> regions = new TreeMap<>();
        rows.forEach(row -> regions.merge(
                row.region(), row, (a, b) -> new Holding(a.region(), a.used() + b.used(), a.share() + b.share())));
        return List.copyOf(regions.values());
    }

    private CompiledRule find(String name) {
        CompiledRules rules = engine.rules();
        return rules.all().stream()
                .filter(rule -> rule.names().contains(name))
                .findFirst()
                .orElseThrow(() -> new ConfigException("rule: none is named " + Words.quote(name)
                        + Words.hint(
                                name, rules.rules().stream().map(Rule::name).toList())));
    }
}
