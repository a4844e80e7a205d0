package dev.headgate.internal.engine;

import dev.headgate.rule.Rule;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Keys as {@code overrides} and {@code exempt} name them. */
public final class WrittenKeys {
    private WrittenKeys() {}

    /** Gives the spellings of one key the same text: a secret and its hash, or two that the rule folds into one. */
    public static UnaryOperator<String> identity(Rule rule, Map<String, String> dimensions) {
        var format = new KeyFormat(rule, dimensions);
        return written -> String.join("|", format.written(written));
    }
}
