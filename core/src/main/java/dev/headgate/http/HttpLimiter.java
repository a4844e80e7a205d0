package dev.headgate.http;

import java.lang.reflect.Method;
import java.util.List;
import java.util.function.BiConsumer;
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
public abstract class HttpLimiter {
    protected HttpLimiter() {}

    /**
     * Declares the annotations of a class and of the methods that serve one kind of request, inherited ones included.
     * Call it once for each endpoint, and keep the result.
     *
     * @param name the key of {@code by: endpoint}; the same on every node
     * @param shared methods that requests of every HTTP method pass through, such as a servlet's {@code service}
     * @param handlers the methods that answer; only their rules apply to a CORS preflight
     * @throws dev.headgate.rule.ConfigException if an annotation is invalid or names something that is not defined
     */
    public abstract Endpoint endpoint(String name, Class<?> type, List<Method> shared, List<Method> handlers);

    /** Warns of each {@code path:N} in the endpoint's rules that its path template does not have. */
    public abstract void checkVariables(Endpoint endpoint, String template);

    /** Starts a request's visit with the rules whose paths and methods match it. Nothing is charged yet. */
    public Visit begin(RawRequest request) {
        return begin(request, null);
    }

    /** The same for a visit that sets the quota headers by itself, whenever it has no rule left to decide. */
    public abstract Visit begin(RawRequest request, @Nullable BiConsumer<String, String> setHeader);
}
