package dev.headgate.internal.monitoring;

import dev.headgate.fleet.KeyUsage;
import dev.headgate.fleet.KeyUsage.Holding;
import dev.headgate.fleet.Overview.HotKey;
import dev.headgate.fleet.Overview.RejectedKey;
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
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
        String name = nameOf(rule);
        CompiledRule found = find(name);
        if (text.isEmpty() && !found.rule().by().isEmpty()) {
            throw new ConfigException("key: is empty, but rule " + Words.quote(rule) + " counts by "
                    + found.rule().by());
        }
        KeyView key = new KeyView(found, name, text);
        key.checkParts(text);
        return key;
    }

    /** Tests a rule's name and a key's text form against what an operator looks for. For one thread. */
    public BiPredicate<String, String> search(String typed) {
        return new KeySearch(this, typed);
    }

    CompletableFuture<List<Holding>> holdings(KeyView key) {
        Shares.Place place = key.place();
        if (board != null && place != null) {
            return board.holdings(place);
        }
        KeyView.Local here = key.local();
        return CompletableFuture.completedFuture(List.of(new Holding(region, here.used(), here.limit())));
    }

    KeyUsage usage(String rule, KeyView key, List<Holding> rows, Pulses fleet) {
        KeyView.Local here = key.local();
        String text = key.text();
        long used = rows.stream().mapToLong(Holding::used).sum();
        List<RejectedKey> rejections =
                fleet.rejections(one -> one.key().equals(text)).toList();
        // All rules with one counter have the same empty key, which is nobody's.
        Predicate<String> concerns = label -> !text.isEmpty() || nameOf(label).equals(key.rule());
        Stream<String> seen = Stream.of(
                        fleet.hotKeys().filter(hot -> hot.key().equals(text)).map(HotKey::rule),
                        rejections.stream().map(RejectedKey::rule),
                        trackedUnder(text))
                .flatMap(labels -> labels);
        return new KeyUsage(
                rule,
                text,
                here.limit(),
                used,
                here.blockedNanos() / 1_000_000,
                key.exempt(),
                key.inCanary(),
                byRegion(rows),
                key.tracked() || (key.place() == null ? here.used() > 0 : !rows.isEmpty()),
                caveat(key, here.limit() - used),
                rejections.stream()
                        .filter(one -> fleet.isRecent(one) && concerns.test(one.rule()))
                        .findFirst()
                        .orElse(null),
                seen.filter(concerns)
                        .map(this::nameOf)
                        .filter(name ->
                                !name.equals(key.rule()) && engine.rules().named(name) != null)
                        .distinct()
                        .sorted()
                        .toList());
    }

    private @Nullable String caveat(KeyView key, long left) {
        if (key.shadow()) {
            return "This rule is in shadow mode, and rejects nothing.";
        }
        if (key.lacksPlan()) {
            return "Its limit depends on its plan, which this node has not seen. The rule's own is shown.";
        }
        if (key.lacksOwnLimit()) {
            return "Its limit comes with its calls, and this node has seen none. The highest there can be is shown.";
        }
        if (key.lacksAnswer()) {
            return "Its terms come from the application, which this node has not asked. The rule's own limit is shown.";
        }
        if (left > 0 && left < key.usualCost() && !key.exempt()) {
            return "A request costs " + key.usualCost() + ", and only " + left + " is left.";
        }
        return board != null && key.place() == null
                ? "Each node counts this rule by itself. These are the figures of this node alone."
                : null;
    }

    private Stream<String> trackedUnder(String text) {
        return engine.rules().all().stream()
                .filter(rule -> new KeyView(rule, rule.rule().name(), text).tracked())
                .map(rule -> rule.rule().name());
    }

    /** A canary's label stands for the whole rule, which knows the side that each key is on. */
    private String nameOf(String label) {
        return label.endsWith(Cohort.CANARY_SUFFIX) && engine.rules().named(label) == null
                ? label.substring(0, label.lastIndexOf(':'))
                : label;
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
