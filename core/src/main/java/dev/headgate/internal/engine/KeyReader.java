package dev.headgate.internal.engine;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Priority;
import dev.headgate.rule.Rule;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * How one way into the limiter reads its calls, which is all that sets it apart from the others. Asked only while a
 * chain is built; what it does not know is a {@code ConfigException}.
 *
 * @param <R> the type of call
 */
public interface KeyReader<R> {
    /** Returns the reader of a dimension. {@code whenMissing} asks for {@code ip}. */
    Source<R> dimension(String name);

    /** Returns a reader for each part of a rule's key. */
    default List<Source<R>> parts(Rule rule) {
        return rule.by().stream().map(this::dimension).toList();
    }

    /** Returns the reader of the plan, which gives null if a call cannot tell, and empty text if there is none. */
    default Source<R> plan() {
        Source<R> plan = dimension(By.PLAN);
        return new Source<>(call -> Objects.requireNonNullElse(plan.reader().apply(call), ""), plan.effort());
    }

    /** Returns the reader of a call's class, for a rule that has {@code priority}. */
    default Function<R, Priority> priority(Rule rule) {
        return call -> Ranking.USUAL;
    }

    /** Returns a reader for each part of a call's tenant, for a rule that has {@code fairBy}. */
    default List<Source<R>> tenant(Rule rule) {
        return rule.fairBy().stream().map(this::dimension).toList();
    }

    /** Returns a cost function that the application has registered; null where callers name their costs themselves. */
    default @Nullable ToLongFunction<R> cost(String function) {
        return null;
    }

    /** Returns a test of whether a call comes from one of the address ranges; null where calls have no address. */
    default @Nullable Predicate<R> within(List<String> addressRanges) {
        return null;
    }

    /** Whether each call is for one rule, so that there is no doubt which one a true cost is meant for. */
    default boolean namesOneRule() {
        return false;
    }
}
