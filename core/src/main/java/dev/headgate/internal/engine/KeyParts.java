package dev.headgate.internal.engine;

import dev.headgate.annotations.Priority;
import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.rule.Rule;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a call that brings the parts of its key in order: as one string, or as an array that may go on with a plan, a class and a tenant. */
public record KeyParts(int count, boolean namesOneRule) implements KeyReader<Object>, Consumer<ResolvedRule> {
    public KeyParts(int count) {
        this(count, true);
    }

    /** Throws unless such a call fits the rule. One with no part lacks its key, and a rule with no dimension takes any. */
    @Override
    public void accept(ResolvedRule rule) {
        if (count != 0 && !rule.by().isEmpty() && count != rule.by().size()) {
            throw rule.problem(
                    Field.BY,
                    "is " + rule.by() + ", but the application calls it with a key of " + count
                            + (count == 1 ? " part" : " parts"));
        }
    }

    @Override
    public List<Source<Object>> parts(Rule rule) {
        return count == 0
                ? KeyReader.super.parts(rule)
                : IntStream.range(0, count).mapToObj(KeyParts::at).toList();
    }

    @Override
    public Source<Object> dimension(String name) {
        return new Source<>(call -> null, Effort.CONSTANT);
    }

    @Override
    public Source<Object> plan() {
        return new Source<>(call -> after(call, 0), Effort.HEADER);
    }

    @Override
    public Function<Object, Priority> priority(Rule rule) {
        return call -> Ranking.named(after(call, 1));
    }

    @Override
    public List<Source<Object>> tenant(Rule rule) {
        return List.of(new Source<>(call -> after(call, 2), Effort.HEADER));
    }

    private @Nullable String after(Object call, int index) {
        return call instanceof String[] parts && parts.length > count + index ? parts[count + index] : null;
    }

    private static Source<Object> at(int index) {
        return new Source<>(call -> call instanceof String key ? key : ((String[]) call)[index], Effort.HEADER);
    }
}
