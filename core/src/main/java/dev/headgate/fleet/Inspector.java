package dev.headgate.fleet;

import dev.headgate.fleet.KeyUsage.Holding;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.KeyView;
import dev.headgate.internal.share.Shares;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Cohort;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBook;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up single keys, by a rule's name or label and the key's text form. */
final class Inspector {
    private static final int LONGEST_KEY = 8_192;

    private final Engine engine;
    private final RuleBook book;
    private final String region;
    private final @Nullable Board board;

    Inspector(Engine engine, RuleBook book, String region, @Nullable Board board) {
        this.engine = engine;
        this.book = book;
        this.region = region;
        this.board = board;
    }

    /** Throws {@link ConfigException} if there is no such rule, or the text is not a key's. */
    KeyView key(String rule, String text) {
        if (text.length() > LONGEST_KEY) {
            throw new ConfigException("key: is longer than the limit of " + LONGEST_KEY + " characters");
        }
        Rule found = find(rule);
        if (text.isEmpty() && !found.by().isEmpty()) {
            throw new ConfigException("key: is empty, but rule " + Words.quote(rule) + " counts by " + found.by());
        }
        try {
            return new KeyView(engine.limiter(found), text);
        } catch (NumberFormatException e) {
            throw new ConfigException("key: a backslash starts four hex digits; write a plain one as \\005c", e);
        }
    }

    CompletableFuture<KeyUsage> usage(String rule, String text) {
        KeyView key = key(rule, text);
        KeyView.State here = key.state();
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

    /** A canary's label stands for the whole rule, which knows the side that each key is on. */
    private Rule find(String label) {
        List<Rule> rules = book.current().all();
        return rules.stream()
                .flatMap(rule -> Stream.of(
                        rule,
                        rule.paced(),
                        Objects.requireNonNullElse(rule.canary(), rule).paced()))
                .filter(Objects::nonNull)
                .filter(rule -> label.equals(rule.name()) || label.equals(rule.name() + Cohort.CANARY_SUFFIX))
                .findFirst()
                .orElseThrow(() -> new ConfigException("rule: none is named " + Words.quote(label)
                        + Words.hint(label, rules.stream().map(Rule::name).toList())));
    }
}
