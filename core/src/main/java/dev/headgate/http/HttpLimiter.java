package dev.headgate.http;

import dev.headgate.annotations.RateLimit;
import dev.headgate.config.HeaderStyle;
import dev.headgate.config.Settings;
import dev.headgate.internal.engine.Engine;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBook;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The limiter as HTTP adapters use it. An adapter declares its endpoints once, and begins a visit for each request:
 *
 * <pre>{@code
 * Visit visit = limiter.begin(view);
 * visit.reach(endpoint);              // if there are annotations
 * Reply reply = visit.decide();       // null: let the request through
 * visit.writeHeaders(response::setHeader);
 * ...
 * visit.finish(status);
 * }</pre>
 */
public final class HttpLimiter {
    private final Engine engine;
    private final RuleBook book;
    private final Extensions extensions;
    private final Sources sources;
    private final Clients clients;
    private final HeaderStyle style;
    private volatile @Nullable Routes routes;

    /** @throws dev.headgate.rule.ConfigException if a rule with paths names something that is not defined */
    public HttpLimiter(Engine engine, RuleBook book, Settings settings, Extensions extensions) {
        this.engine = engine;
        this.book = book;
        this.extensions = extensions;
        this.sources = new Sources(settings, extensions);
        this.clients = new Clients(settings.trustedProxies(), settings.forwardedHeader());
        this.style = settings.headers();
        book.current().all().stream().filter(rule -> !rule.paths().isEmpty()).forEach(sources::check);
    }

    /** The check to give a {@link RuleBook}, so that it refuses an undefined dimension, cost function or fallback. */
    public static Consumer<Rule> ruleCheck(Settings settings, Extensions extensions) {
        return new Sources(settings, extensions)::check;
    }

    /**
     * Declares the annotations of a class and of the methods that serve one kind of request, inherited ones included.
     * Call it once for each endpoint, and keep the result.
     *
     * @param name the key of {@code by: endpoint}; the same on every node
     * @param shared methods that requests of every HTTP method pass through, such as a servlet's {@code service}
     * @param handlers the methods that answer; only their rules apply to a CORS preflight
     * @throws dev.headgate.rule.ConfigException if an annotation is invalid or names something that is not defined
     */
    public Endpoint endpoint(String name, Class<?> type, List<Method> shared, List<Method> handlers) {
        List<String> wide = new ArrayList<>(declare(Inheritance.of(type), Inheritance.label(type, null)));
        wide.addAll(declare(type, shared));
        return new Endpoint(name, true, wide, declare(type, handlers));
    }

    /** Warns of each {@code path:N} in the endpoint's rules that its path template does not have. */
    public void checkVariables(Endpoint endpoint, String template) {
        for (String name : endpoint.ruleNames()) {
            sources.checkVariables(book.use(name), endpoint.name(), template);
        }
    }

    /** An endpoint without annotations whose operations only the method and the rule's own pattern tell apart. */
    public Endpoint frontController(String name) {
        return new Endpoint(name, false, List.of(), List.of());
    }

    /** Starts a request's visit with the rules whose paths and methods match it. Nothing is charged yet. */
    public Visit begin(RawRequest request) {
        Routes current = routes;
        return new Visit(
                new Request(request, clients), current != null && current.isCurrent() ? current : refresh(), style);
    }

    /** Whether this peer's address is among the trusted proxies. */
    public boolean trusts(String peer) {
        return clients.isProxy(peer);
    }

    private synchronized Routes refresh() {
        Routes current = routes;
        if (current == null || !current.isCurrent()) {
            // Not at start-up: only once requests arrive have the adapters declared their annotations.
            book.reportUnused();
            current = new Routes(engine, book, sources, extensions);
            routes = current;
        }
        return current;
    }

    private List<String> declare(Class<?> type, List<Method> methods) {
        return methods.stream()
                .flatMap(method ->
                        declare(Inheritance.declarations(type, method), Inheritance.label(type, method)).stream())
                .toList();
    }

    /** Inherited rules add up, but of two that would have one name, the nearer replaces the other. */
    private List<String> declare(Collection<? extends AnnotatedElement> nearestFirst, String place) {
        List<String> names = new ArrayList<>();
        for (AnnotatedElement carrier : nearestFirst) {
            List<String> nearer = List.copyOf(names);
            for (RateLimit annotation : carrier.getDeclaredAnnotationsByType(RateLimit.class)) {
                Rule written = RuleBook.check(annotation, place);
                if (written == null || !nearer.contains(written.name())) {
                    Rule rule = book.declare(annotation, place);
                    sources.check(rule);
                    names.add(rule.name());
                }
            }
        }
        return names;
    }
}
