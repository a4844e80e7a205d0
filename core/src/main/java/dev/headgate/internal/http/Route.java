package dev.headgate.internal.http;

import dev.headgate.annotations.Count;
import dev.headgate.http.Endpoint;
import dev.headgate.http.Phase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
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

    private final Routes routes;
    private final Set<String> met;
    private final List<Bound> undecided;
    private final @Nullable Endpoint endpoint;
    private final Map<Object, Route> transitions = new ConcurrentHashMap<>(2);
    private final Policies policies = new Policies();
    private final boolean readsBody;
    private final boolean precedesLogin;
    private @Nullable Leg leg;
    private @Nullable Leg bodyLeg;
    private @Nullable Route unreached;

    Route(Routes routes, Set<String> met, List<Bound> undecided, @Nullable Endpoint endpoint) {
        this.routes = routes;
        this.met = met;
        this.undecided = undecided;
        this.endpoint = endpoint;
        this.readsBody = undecided.stream().anyMatch(bound -> routes.sources().readsBody(bound.rule()));
        this.precedesLogin = readsBody && undecided.stream().anyMatch(routes.sources()::precedesLogin);
    }

    Route plus(PathIndex.Match<Bound> match) {
        Route next = transitions.get(match);
        return next != null ? next : remember(match, with(match.values, endpoint));
    }

    Route plus(Endpoint reached) {
        Route next = transitions.get(reached);
        return next != null ? next : remember(reached, with(routes.rulesOf(reached), reached));
    }

    /** The rules to decide next, of a route that is not decided. Those by address come first. */
    Leg leg() {
        Leg known = leg;
        if (known == null) {
            boolean byAddress = undecided.stream().anyMatch(Bound::byAddress);
            known = split(bound -> bound.byAddress() == byAddress, byAddress);
            leg = known;
        }
        return known;
    }

    /** The same within a phase; null if it has no more. */
    @Nullable
    Leg leg(Phase phase) {
        Leg usual = isDecided() ? null : leg();
        if (usual == null || usual.byAddress || (phase != Phase.ADDRESS && phase != Phase.BODY)) {
            return usual;
        }
        if (phase == Phase.ADDRESS || !precedesLogin) {
            return null;
        }
        if (bodyLeg == null) {
            bodyLeg = split(routes.sources()::precedesLogin, false);
        }
        return bodyLeg;
    }

    Stream<Leg> legs(Phase phase) {
        Leg first = leg(phase);
        return first == null ? Stream.empty() : Stream.concat(Stream.of(first), first.next.legs(phase));
    }

    boolean readsBody() {
        return readsBody;
    }

    private Leg split(Predicate<Bound> first, boolean byAddress) {
        Map<Boolean, List<Bound>> now = undecided.stream().collect(Collectors.partitioningBy(first));
        Route rest = new Route(routes, met, now.getOrDefault(false, List.of()), endpoint);
        return new Leg(now.getOrDefault(true, List.of()), endpoint, byAddress, rest);
    }

    /** The route for {@link Phase#UNREACHED}. */
    Route unreached() {
        if (unreached == null) {
            List<Bound> owed = undecided.stream()
                    // A request that did no work would pass for a quick success of the service.
                    .filter(bound -> !bound.rule().adapts())
                    .filter(bound -> bound.pattern() != null || bound.rule().count() == Count.FAILURES)
                    .toList();
            unreached = new Route(routes, met, owed, endpoint);
        }
        return unreached;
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
}
