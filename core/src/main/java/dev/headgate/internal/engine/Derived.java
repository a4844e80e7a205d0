package dev.headgate.internal.engine;

import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.RuleSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something that is worked out from the rules in force: when it is first needed, and again after each change. */
public final class Derived<T> {
    private record Derivation<T>(RuleSet source, T value) {}

    private final LayeredRules book;
    private final Publisher publisher;
    private final Function<CompiledRules, T> function;
    private volatile @Nullable Derivation<T> latest;

    Derived(LayeredRules book, Publisher publisher, Function<CompiledRules, T> function) {
        this.book = book;
        this.publisher = publisher;
        this.function = function;
    }

    public T get() {
        Derivation<T> known = latest;
        return known != null && known.source == book.current() ? known.value : derive();
    }

    private synchronized T derive() {
        CompiledRules rules = publisher.current();
        Derivation<T> known = latest;
        if (known == null || known.source != rules.source) {
            known = new Derivation<>(rules.source, function.apply(rules));
            latest = known;
        }
        return known.value;
    }
}
