package dev.headgate.http;

import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.syntax.PathPattern;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBook;
import dev.headgate.rule.RuleSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that is cached for one snapshot of the rules, and dropped with it. */
final class Routes {
    private final Engine engine;
    private final RuleBook book;
    private final RuleSet rules;
    private final Sources sources;
    private final Replies replies;
    private final PathIndex paths;
    private final Route start;

    Routes(Engine engine, RuleBook book, Sources sources, Extensions extensions) {
        this.engine = engine;
        this.book = book;
        this.rules = book.current();
        this.sources = sources;
        this.replies = new Replies(extensions, sources);
        this.paths = new PathIndex(rules.all());
        this.start = new Route(this, Set.of(), List.of(), null);
    }

    boolean isCurrent() {
        return rules == book.current();
    }

    Route match(Request request, boolean preflight) {
        if (paths.isEmpty()) {
            return start;
        }
        return paths.match(request.path(), preflight ? PathIndex.PREFLIGHT : request.method(), start, Route::plus);
    }

    /** From the newest snapshot, because a sub-resource may have declared its rules during this very request. */
    List<Bound> rulesOf(Endpoint endpoint) {
        RuleSet newest = book.current();
        return endpoint.ruleNames().stream()
                .map(name -> new Bound(Objects.requireNonNull(newest.named(name), name), null))
                .toList();
    }

    Chain<Request> plan(List<Bound> bound, @Nullable Endpoint endpoint) {
        Map<String, PathPattern> patterns = new HashMap<>();
        for (Bound each : bound) {
            for (Rule side = each.rule(); side != null && each.pattern() != null; side = side.canary()) {
                Rule paced = side.paced();
                patterns.put(side.name(), each.pattern());
                patterns.put(paced == null ? side.name() : paced.name(), each.pattern());
            }
        }
        return engine.plan(bound.stream().map(Bound::rule).toList(), sources.vocabulary(patterns, endpoint));
    }

    Replies replies() {
        return replies;
    }
}
