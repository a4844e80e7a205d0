package dev.headgate.internal.engine;

import dev.headgate.rule.Rule;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Keys as {@code overrides} and {@code exempt} name them. */
public final class WrittenKeys {
    private WrittenKeys() {}

    /** Gives the spellings of one key the same text: a secret and its hash, or two that the rule folds into one. */
    public static UnaryOperator<String> identity(Rule rule, Map<String, String> dimensions) {
        var format = new KeyFormat(rule, dimensions);
        return written -> String.join("|", format.written(written));
    }

    /** Returns whether {@code exempt.keys} holds a key, by name or under a pattern. */
    public static boolean exempts(Rule rule, Map<String, String> dimensions, String written) {
        var format = new KeyFormat(rule, dimensions);
        Object key = format.typed(written, (address, dimension) -> address);
        var exempt = rule.exemptKeys().stream().collect(Collectors.toMap(each -> each, each -> true));
        return new KeyOverrides<>(rule, format, exempt).find(key) != null;
    }
}
