package dev.headgate.internal.engine;

import dev.headgate.rule.Rule;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * How to read a request. Asked only while a plan is compiled; what it does not know is a {@code ConfigException}.
 *
 * @param <R> the type of request
 */
public interface KeyReader<R> {
    /** Returns the reader of a dimension. {@code whenMissing} asks for {@code ip}, and overrides for {@code plan}. */
    Source<R> dimension(String name);

    /** Returns a cost function that the application has registered. */
    ToLongFunction<R> cost(String function);

    /** Returns a test of whether a request comes from one of the address ranges. */
    Predicate<R> within(List<String> addressRanges);

    /** Returns the vocabulary for one rule, where a name such as {@code path:id} means something else to each. */
    default KeyReader<R> forRule(Rule rule) {
        return this;
    }
}
