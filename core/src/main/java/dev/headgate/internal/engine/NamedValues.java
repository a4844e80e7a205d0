package dev.headgate.internal.engine;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Priority;
import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Rule;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a call that brings a value for each of some dimensions, in their order, and after them perhaps its class. */
public record NamedValues(List<String> dimensions) implements KeyReader<@Nullable String[]>, Consumer<ResolvedRule> {
    /** Throws unless such a call gives all that the rule needs. */
    @Override
    public void accept(ResolvedRule rule) {
        rule.dimensions().forEach(name -> require(rule, name));
        if (rule.costFunction() != null) {
            throw rule.problem(
                    Field.COST, "the cost function reads an HTTP request; call its rule alone, and pass the cost");
        }
    }

    public void require(ResolvedRule rule, String dimension) {
        if (!dimensions.contains(dimension)) {
            throw rule.problem(
                    rule.fieldOf(dimension),
                    "needs " + Words.quote(dimension) + ", but the call gives only " + dimensions);
        }
    }

    @Override
    public Source<@Nullable String[]> dimension(String name) {
        int position = dimensions.indexOf(name);
        return new Source<>(position < 0 ? values -> null : values -> values[position], Effort.HEADER);
    }

    @Override
    public Function<@Nullable String[], Priority> priority(Rule rule) {
        return values -> Ranking.named(values.length > dimensions.size() ? values[dimensions.size()] : null);
    }

    @Override
    public Source<@Nullable String[]> plan() {
        return dimensions.contains(By.PLAN) ? KeyReader.super.plan() : dimension(By.PLAN);
    }
}
