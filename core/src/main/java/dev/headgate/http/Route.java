package dev.headgate.http;

import dev.headgate.annotations.Count;
import dev.headgate.internal.engine.Chain;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules that a request has met so far, and which of them are still to be decided.
 *
 * <p>A request meets rules piecemeal: one path pattern after another, then a servlet, then a resource method. Routes
 * are the states of that walk. Each transition is computed once and kept, so a request only follows references, and
 * the number of routes depends on the configuration, never on the traffic. Lazy fields race harmlessly.
 */
final class Route {
    /** A plan to decide, and the route that remains afterwards. */
    record Step(Chain<Request> plan, Route next) {}

    private final Routes routes;
    private final Set<String> met;
    private final List<Bound> undecided;
    private final @Nullable Endpoint endpoint;
    private final Map<Object, Route> transitions = new ConcurrentHashMap<>(2);
    private final Policies policies = new Policies();
    private @Nullable Step addressStep;
    private @Nullable Step mainStep;
    private @Nullable Route unreached;

    Route(Routes routes, Set<String> met, List<Bound> undecided, @Nullable Endpoint endpoint) {
        this.routes = routes;
        this.met = met;
        this.undecided = undecided;
        this.endpoint = endpoint;
    }

    Route plus(PathIndex.Match match) {
        Route next = transitions.get(match);
        return next != null ? next : remember(match, with(match.rules(), endpoint));
    }

    Route plus(Endpoint reached) {
        Route next = transitions.get(reached);
        return next != null ? next : remember(reached, with(routes.rulesOf(reached), reached));
    }

    Step step(Phase stage) {
        Step step = stage == Phase.MAIN ? mainStep : addressStep;
        if (step == null) {
            step = compile(stage);
            if (stage == Phase.MAIN) {
                mainStep = step;
            } else {
                addressStep = step;
            }
        }
        return step;
    }

    /**
     * The route of a request that was answered before it reached its endpoint, by authentication for instance.
     * Strangers must not spend the endpoint's quota, but a rule that counts failures is there for them.
     */
    Route unreached() {
        if (unreached == null) {
            List<Bound> owed = undecided.stream()
                    .filter(bound -> bound.pattern() != null || bound.rule().count() == Count.FAILURES)
                    .toList();
            unreached = new Route(routes, met, owed, endpoint);
        }
        return unreached;
    }

    /** Each of the two stages can wait for a top-up. */
    Duration longestWait() {
        return undecided.stream()
                .flatMap(bound -> Stream.concat(
                        Stream.of(bound.rule()), Stream.ofNullable(bound.rule().canary())))
                .map(Rule::queue)
                .reduce(
                        Duration.ofNanos(step(Phase.MAIN).plan().patienceNanos())
                                .multipliedBy(2),
                        Duration::plus);
    }

    boolean isDecided() {
        return undecided.isEmpty();
    }

    Policies policies() {
        return policies;
    }

    Routes routes() {
        return routes;
    }

    private Route remember(Object cause, Route next) {
        Route earlier = transitions.putIfAbsent(cause, next);
        return earlier != null ? earlier : next;
    }

    private Route with(List<Bound> more, @Nullable Endpoint at) {
        Set<String> names = new HashSet<>(met);
        List<Bound> all = new ArrayList<>(undecided);
        for (Bound bound : more) {
            if (names.add(bound.rule().name())) {
                all.add(bound);
            }
        }
        return new Route(routes, names, all, at);
    }

    /** The main stage also takes the per-address rules that nobody has asked about yet. */
    private Step compile(Phase stage) {
        List<Bound> now = new ArrayList<>();
        List<Bound> later = new ArrayList<>();
        for (Bound bound : undecided) {
            if (stage == Phase.MAIN || bound.stage() == stage) {
                now.add(bound);
            } else {
                later.add(bound);
            }
        }
        Route next = now.isEmpty() ? this : new Route(routes, met, later, endpoint);
        return new Step(routes.plan(now, endpoint), next);
    }
}
