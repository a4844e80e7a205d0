package dev.headgate;

import dev.headgate.rule.ConfigException;
import dev.headgate.rule.RuleBook;
import dev.headgate.rule.RuleSet;
import java.lang.System.Logger.Level;
import java.util.function.Supplier;

/** Something compiled from the rules in force, and compiled again when they change. */
final class Compiled<T> {
    private record Version<T>(RuleSet rules, T value) {}

    private final RuleBook book;
    private final Supplier<T> compiler;
    private volatile Version<T> version;

    Compiled(RuleBook book, Supplier<T> compiler) {
        this.book = book;
        this.compiler = compiler;
        this.version = new Version<>(book.current(), compiler.get());
    }

    T get() {
        Version<T> known = version;
        return known.rules() == book.current() ? known.value() : recompile();
    }

    private synchronized T recompile() {
        // The snapshot is read first: a change during compiling then leaves a version that is seen to be stale.
        RuleSet rules = book.current();
        T value = version.value();
        if (version.rules() != rules) {
            try {
                value = compiler.get();
            } catch (ConfigException e) {
                System.getLogger(Headgate.class.getName())
                        .log(Level.WARNING, "A call keeps its earlier rules: {0}", e.getMessage());
            }
            version = new Version<>(rules, value);
        }
        return value;
    }
}
