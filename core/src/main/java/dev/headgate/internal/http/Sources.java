package dev.headgate.internal.http;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Priority;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.config.Settings;
import dev.headgate.http.Endpoint;
import dev.headgate.http.Phase;
import dev.headgate.http.Request;
import dev.headgate.internal.engine.Effort;
import dev.headgate.internal.engine.KeyReader;
import dev.headgate.internal.engine.Source;
import dev.headgate.internal.rule.Conditions;
import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.PathPattern;
import dev.headgate.internal.syntax.RangeMap;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where in an HTTP request each dimension is found. What the application registers comes before the settings. */
final class Sources {
    private static final List<String> METHODS = List.of("GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");

    private final Settings settings;
    private final Extensions extensions;

    Sources(Settings settings, Extensions extensions) {
        this.settings = settings;
        this.extensions = extensions;
    }

    /** Throws if the rule names anything that is not defined. */
    void check(ResolvedRule rule) {
        rule.dimensions().forEach(dimension -> requireDefined(rule, rule.fieldOf(dimension), dimension));
        if (!rule.planLimits().isEmpty()) {
            requireDefined(rule, Field.PLAN_LIMITS, By.PLAN);
        }
        String cost = rule.costFunction();
        if (cost != null && extensions.costs.get(cost) == null) {
            throw rule.problem(Field.COST, Extensions.unregistered(cost, "cost"));
        }
        String fallback = rule.fallback();
        if (fallback != null && extensions.fallbacks.get(fallback) == null) {
            throw rule.problem(Field.FALLBACK, Extensions.unregistered(fallback, "fallback"));
        }
    }

    void checkWithoutAddress(ResolvedRule rule) {
        String cause = "this server does not tell the client's address; use one that does, or ";
        if (rule.dimensions().contains(By.IP) && extensions.dimensions.get(By.IP) == null) {
            throw rule.problem(
                    rule.fieldOf(By.IP), cause + "register the dimension 'ip' with Headgate.Builder.dimension");
        }
        if (rule.dimensions().stream().anyMatch(name -> name.startsWith(By.NETWORK))) {
            throw rule.problem(Field.BY, cause + "count by something else");
        }
        if (rule.terms().anyMatch(Conditions.RANGES::equals)) {
            throw rule.problem(rule.fieldOfTerm(Conditions.RANGES), cause + "drop the ranges");
        }
        if (!rule.isDefault(Field.EXEMPT_RANGES)) {
            throw rule.problem(Field.EXEMPT_RANGES, cause + "exempt keys");
        }
    }

    void checkVariables(ResolvedRule rule, String endpoint, String template) {
        if (rule.whenMissing() == WhenMissing.SKIP || !rule.paths().isEmpty()) {
            return;
        }
        rule.dimensions().stream()
                .filter(dimension -> dimension.startsWith(By.PATH))
                .map(dimension -> dimension.substring(By.PATH.length()))
                .filter(name -> !template.matches(".*\\{\\s*" + Pattern.quote(name) + "\\s*[:}].*"))
                .map(name -> rule.problem(
                        rule.fieldOf(By.PATH + name),
                        "the path of " + endpoint + " has no {" + name + "}, so the key is always missing"))
                .forEach(problem -> System.getLogger(Sources.class.getName()).log(Level.WARNING, problem.getMessage()));
    }

    /** What a client must send for the rule to have a key. */
    List<String> describe(Rule rule) {
        return rule.by().stream()
                .filter(dimension -> !Dimensions.FIXED.contains(dimension) && !Dimensions.isAddress(dimension))
                .map(dimension -> extensions.dimensions.get(dimension) != null ? dimension : sourceOf(dimension))
                .map(source -> source.equals(Settings.PRINCIPAL)
                        ? "an authenticated user"
                        : "the "
                                + source.replaceFirst("^(query|path):", "$1 parameter:")
                                        .replaceFirst("^form:", "form field:")
                                        .replaceFirst("^json:", "JSON member:")
                                        .replaceFirst(":", " "))
                .toList();
    }

    /** @param pattern the path through which a rule applies, or null if an annotation makes it */
    KeyReader<ClientRequest> reader(@Nullable PathPattern pattern, @Nullable Endpoint endpoint) {
        return new RequestReader(pattern, endpoint);
    }

    /** A request is signed in if it has the dimension {@code user}, wherever the application keeps that. */
    Predicate<ClientRequest> signedIn() {
        var user = reader(null, null).dimension(By.USER).reader();
        return request -> !Objects.requireNonNullElse(user.apply(request), "").isBlank();
    }

    boolean readsBody(Rule rule) {
        return Stream.concat(
                        ResolvedRule.of(rule).dimensions().stream(),
                        rule.planLimits().isEmpty() ? Stream.empty() : Stream.of(By.PLAN))
                .anyMatch(dimension -> isOwn(dimension) && Dimensions.isInBody(sourceOf(dimension)));
    }

    /** Whether a rule is one of {@link Phase#BODY}. Authentication may set headers, but not for a login that fails. */
    boolean precedesLogin(Bound bound) {
        ResolvedRule rule = bound.rule();
        PathPattern pattern = bound.pattern();
        boolean failures = rule.count() == Count.FAILURES;
        Predicate<String> known = source -> switch (source.replaceFirst(":.*", ":")) {
            case Settings.PRINCIPAL, By.CLAIM -> false;
            case By.HEADER, By.COOKIE -> failures;
            case By.ENDPOINT -> pattern == null;
            case By.PATH -> pattern != null && pattern.positionOf(source.substring(By.PATH.length())) >= 0;
            default -> true;
        };
        return (failures || pattern != null)
                && readsBody(rule)
                && bound.needsOnlyItsKey()
                && rule.by().stream().allMatch(dimension -> isOwn(dimension) && known.test(sourceOf(dimension)));
    }

    private boolean isOwn(String dimension) {
        return extensions.dimensions.get(dimension) == null;
    }

    private void requireDefined(ResolvedRule rule, Field field, String dimension) {
        if (extensions.dimensions.get(dimension) == null
                && !Dimensions.FIXED.contains(dimension)
                && !Dimensions.PRESET.contains(dimension)
                && sourceOf(dimension).indexOf(':') < 0
                && !settings.dimensions().containsKey(dimension)) {
            TreeSet<String> known = new TreeSet<>(settings.dimensions().keySet());
            known.addAll(Dimensions.FIXED);
            known.addAll(Dimensions.PRESET);
            throw rule.problem(
                    field,
                    "the dimension " + Words.quote(dimension)
                            + " is not defined (give its source under dimensions, such as "
                            + dimension + ": header:X-Name, or register it with Headgate.Builder.dimension)"
                            + Words.hint(dimension, known));
        }
    }

    private String sourceOf(String dimension) {
        return settings.dimensions().getOrDefault(dimension, dimension);
    }

    private final class RequestReader implements KeyReader<ClientRequest> {
        private final @Nullable PathPattern pattern;
        private final @Nullable Endpoint endpoint;

        RequestReader(@Nullable PathPattern pattern, @Nullable Endpoint endpoint) {
            this.pattern = pattern;
            this.endpoint = endpoint;
        }

        @Override
        public Source<ClientRequest> dimension(String name) {
            Function<Request, @Nullable String> registered = extensions.dimensions.get(name);
            if (registered != null) {
                return new Source<>(registered::apply, Effort.APPLICATION);
            }
            String source = sourceOf(name);
            String kind = source.substring(0, source.indexOf(':') + 1);
            String part = source.substring(kind.length());
            return switch (kind.isEmpty() ? source : kind) {
                case By.ENDPOINT -> new Source<>(endpoint(), Effort.CONSTANT);
                case By.REGION -> new Source<>(request -> settings.region(), Effort.CONSTANT);
                case By.IP -> new Source<>(Request::ip, Effort.HEADER);
                case By.NETWORK ->
                    new Source<>(Dimensions.addressKey(source).compose(ClientRequest::address), Effort.HEADER);
                case By.HOST -> new Source<>(ClientRequest::host, Effort.HEADER);
                case By.URL -> new Source<>(request -> RequestPaths.compact(request.path()), Effort.HEADER);
                case Settings.PRINCIPAL -> new Source<>(Request::principal, Effort.PRINCIPAL);
                case By.HEADER -> new Source<>(request -> request.header(part), Effort.HEADER);
                case By.QUERY -> new Source<>(request -> request.query(part), Effort.HEADER);
                case By.COOKIE -> new Source<>(request -> request.cookie(part), Effort.HEADER);
                case By.PATH -> new Source<>(variable(part), Effort.HEADER);
                case By.FORM -> new Source<>(request -> request.fields().form(part), Effort.BODY);
                case By.JSON -> {
                    var field = new JsonField(part);
                    yield new Source<>(request -> request.fields().json(field), Effort.BODY);
                }
                case By.CLAIM -> new Source<>(request -> request.claim(part), Effort.PRINCIPAL);
                default -> throw new ConfigException("the dimension " + Words.quote(name) + " is not defined");
            };
        }

        @Override
        public Function<ClientRequest, Priority> priority(Rule rule) {
            Priority marked = endpoint == null ? null : endpoint.priorityUnder(ResolvedRule.of(rule)::belongsTo);
            if (marked != null) {
                return request -> marked;
            }
            var critical = RequestTerms.anyOf(rule.priority().getOrDefault(Priority.CRITICAL, List.of()), signedIn());
            var low = RequestTerms.anyOf(rule.priority().getOrDefault(Priority.LOW, List.of()), signedIn());
            return request ->
                    critical.test(request) ? Priority.CRITICAL : low.test(request) ? Priority.LOW : Priority.NORMAL;
        }

        @Override
        public ToLongFunction<ClientRequest> cost(String function) {
            return Objects.requireNonNull(extensions.costs.get(function), function)::applyAsLong;
        }

        @Override
        public Predicate<ClientRequest> within(List<String> addressRanges) {
            RangeMap<String> ranges = RangeMap.of(addressRanges);
            return request -> ranges.contains(request.address());
        }

        private Function<ClientRequest, @Nullable String> variable(String name) {
            int position = pattern == null ? -1 : pattern.positionOf(name);
            if (pattern == null || position < 0) {
                return request -> request.pathParameter(name);
            }
            PathPattern.Segment template = pattern.segments().get(position);
            return request -> template.valueIn(PathIndex.segment(request.path(), position));
        }

        /** Never the request's own path or an invented method, each of which would get a counter of its own. */
        private Function<ClientRequest, @Nullable String> endpoint() {
            if (endpoint != null && (endpoint.specific() || pattern == null)) {
                String name = endpoint.name();
                return request -> name;
            }
            String place = (endpoint == null ? "" : endpoint.name() + " ") + pattern;
            Map<String, String> byMethod = new HashMap<>();
            METHODS.forEach(method -> byMethod.put(method, method + " " + place));
            byMethod.put("HEAD", "GET " + place);
            return request -> byMethod.getOrDefault(request.method(), place);
        }
    }
}
