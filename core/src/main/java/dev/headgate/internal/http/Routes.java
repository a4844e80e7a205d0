package dev.headgate.internal.http;

import dev.headgate.decision.Decision;
import dev.headgate.http.Endpoint;
import dev.headgate.http.Request;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.CompiledRule;
import dev.headgate.internal.engine.CompiledRules;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.PathPattern;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** All that HTTP keeps for one set of rules, and drops with it. */
final class Routes {
    private final Engine engine;
    private final CompiledRules rules;
    private final Sources sources;
    private final Replies replies;
    private final PathIndex<Bound> paths = new PathIndex<>();
    private final Map<List<ResolvedRule>, ConditionIndex> conditions = new ConcurrentHashMap<>();
    private final Route start;

    /** Whether any rule has a dimension in the body. */
    final boolean readBodies;

    Routes(Engine engine, CompiledRules rules, Sources sources, Replies replies) {
        this.engine = engine;
        this.rules = rules;
        this.sources = sources;
        this.replies = replies;
        for (ResolvedRule rule : rules.rules()) {
            rule.paths().stream()
                    .map(PathPattern::parse)
                    .forEach(path -> paths.add(path, rule.methods(), new Bound(rule, path)));
        }
        this.readBodies = rules.rules().stream().anyMatch(sources::readsBody);
        this.start = new Route(this, Set.of(), List.of(), null);
    }

    Route match(Request request, boolean preflight) {
        if (paths.isEmpty()) {
            return start;
        }
        return paths.match(request.path(), preflight ? PathIndex.PREFLIGHT : request.method(), start, Route::plus);
    }

    List<Bound> rulesOf(Endpoint endpoint) {
        return endpoint.ruleNames().stream()
                .map(name -> new Bound(named(name).rule(), null))
                .toList();
    }

    /** Many routes have the same rules with conditions, and share one index of them. */
    ConditionIndex conditions(List<Bound> bound) {
        return conditions.computeIfAbsent(
                bound.stream().map(Bound::rule).toList(),
                these -> new ConditionIndex(
                        these,
                        sources.signedIn(),
                        (rule, cause) -> named(rule.name()).failed(cause)));
    }

    Chain<ClientRequest> chain(List<Bound> bound, @Nullable Endpoint endpoint) {
        Map<String, PathPattern> patterns = new HashMap<>();
        bound.forEach(each -> patterns.put(each.rule().name(), each.pattern()));
        return rules.link(
                bound.stream().map(each -> named(each.rule().name())).toList(),
                rule -> sources.reader(patterns.get(rule.name()), endpoint));
    }

    /** Returns the refusal of a request from a blocked range. */
    @Nullable
    Decision block(ClientRequest request) {
        return engine.blocks().anyRange() && !request.isSpared()
                ? engine.blocks().refuse(request.address())
                : null;
    }

    Sources sources() {
        return sources;
    }

    Replies replies() {
        return replies;
    }

    /** A sub-resource may have declared its rules during this very request. */
    private CompiledRule named(String name) {
        CompiledRule known = rules.named(name);
        return known != null ? known : Objects.requireNonNull(engine.rules().named(name), name);
    }
}
