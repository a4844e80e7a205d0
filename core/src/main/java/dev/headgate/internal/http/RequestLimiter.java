package dev.headgate.internal.http;

import dev.headgate.annotations.Priority;
import dev.headgate.annotations.RateLimit;
import dev.headgate.config.HeaderStyle;
import dev.headgate.config.Settings;
import dev.headgate.http.Endpoint;
import dev.headgate.http.HttpLimiter;
import dev.headgate.http.RawRequest;
import dev.headgate.internal.engine.Derived;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.rule.Rule;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Declares the rules of endpoints, and begins visits under the rules in force. */
public final class RequestLimiter extends HttpLimiter {
    private record Carried(String rule, List<Priority> priorityClass) {}

    /** Where {@code priority} is switched off on purpose, as an operator may do at any time, a class is no mistake. */
    private record NamesItsClass(String endpoint) implements Consumer<ResolvedRule> {
        @Override
        public void accept(ResolvedRule rule) {
            if (!rule.spec().given().contains(Field.PRIORITY)) {
                throw rule.problem(
                        Field.PRIORITY,
                        "is not given, so the priorityClass of " + endpoint
                                + " would do nothing; give the rule 'priority: on', or priority = @Priorities");
            }
        }
    }

    private final Engine engine;
    private final LayeredRules book;
    private final Sources sources;
    private final Clients clients;
    private final HeaderStyle style;
    private final OpenApiResponses responses;
    private final Derived<Routes> routes;

    public RequestLimiter(Engine engine, Settings settings, Extensions extensions) {
        this.engine = engine;
        this.book = engine.book();
        this.sources = new Sources(settings, extensions);
        this.clients = new Clients(settings.trustedProxies(), settings.forwardedHeader(), engine::complain);
        this.style = settings.headers();
        this.responses = new OpenApiResponses(settings, extensions);
        this.routes = engine.derive(rules -> {
            // Not at start-up: only once requests arrive have the adapters declared their annotations.
            book.reportUnused();
            return new Routes(engine, rules, sources, new Replies(extensions, sources, style, engine.events()));
        });
    }

    public static RequestLimiter of(HttpLimiter limiter) {
        return (RequestLimiter) limiter;
    }

    /** The check that refuses a rule with an undefined dimension, cost function or fallback. */
    public static Consumer<ResolvedRule> ruleCheck(Settings settings, Extensions extensions) {
        return new Sources(settings, extensions)::check;
    }

    /** For a runtime that tells no client's address: a rule that needs one is an error, now and from now on. */
    public void refuseAddressRules() {
        book.checkRequestRules(sources::checkWithoutAddress);
    }

    public Engine engine() {
        return engine;
    }

    @Override
    public Endpoint endpoint(String name, Class<?> type, List<Method> shared, List<Method> handlers) {
        List<Carried> ofType = declare(Inheritance.of(type), Inheritance.label(type, null));
        List<Carried> ofShared = declare(type, shared);
        List<Carried> own = declare(type, handlers);
        // The nearest annotation that gives a class under a rule decides: a method's before its type's.
        Map<String, Priority> classes = new HashMap<>();
        Stream.of(own, ofShared, ofType)
                .flatMap(List::stream)
                .forEach(each -> each.priorityClass.forEach(given -> classes.putIfAbsent(each.rule, given)));
        classes.keySet().forEach(rule -> book.use(rule, new NamesItsClass(name)));
        return new Endpoint(
                name, true, names(Stream.concat(ofType.stream(), ofShared.stream())), names(own.stream()), classes);
    }

    @Override
    public void checkVariables(Endpoint endpoint, String template) {
        for (String name : endpoint.ruleNames()) {
            sources.checkVariables(book.use(name), endpoint.name(), template);
        }
    }

    @Override
    public RequestVisit begin(RawRequest request, @Nullable BiConsumer<String, String> setHeader) {
        return new RequestVisit(new ClientRequest(request, clients), routes.get(), style, setHeader);
    }

    /** Adds to an operation of an OpenAPI document what the rules of these endpoints can answer, as they are now. */
    public void describe(List<Endpoint> endpoints, OpenApiOperation operation) {
        responses.describe(
                endpoints.stream()
                        .flatMap(endpoint -> endpoint.ruleNames().stream())
                        .flatMap(name -> Stream.ofNullable(book.current().named(name)))
                        .toList(),
                operation);
    }

    /** Whether this peer's address is among the trusted proxies. */
    public boolean trusts(String peer) {
        return clients.isProxy(peer);
    }

    private static List<String> names(Stream<Carried> declared) {
        return declared.map(Carried::rule).toList();
    }

    private List<Carried> declare(Class<?> type, List<Method> methods) {
        return methods.stream()
                .flatMap(method ->
                        declare(Inheritance.declarations(type, method), Inheritance.label(type, method)).stream())
                .toList();
    }

    /** Inherited rules add up, but of two that would have one name, the nearer replaces the other. */
    private List<Carried> declare(Collection<? extends AnnotatedElement> nearestFirst, String place) {
        List<Carried> declared = new ArrayList<>();
        for (AnnotatedElement carrier : nearestFirst) {
            List<String> nearer = names(declared.stream());
            for (RateLimit annotation : carrier.getDeclaredAnnotationsByType(RateLimit.class)) {
                Rule written = LayeredRules.check(annotation, place);
                if (written == null || !nearer.contains(written.name())) {
                    declared.add(
                            new Carried(book.declare(annotation, place).name(), List.of(annotation.priorityClass())));
                }
            }
        }
        return declared;
    }
}
