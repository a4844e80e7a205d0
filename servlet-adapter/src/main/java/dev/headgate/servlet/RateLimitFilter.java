package dev.headgate.servlet;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.decision.Decision;
import dev.headgate.http.HttpLimiter;
import dev.headgate.http.Visit;
import dev.headgate.internal.Installation;
import dev.headgate.internal.http.RequestDecision;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Enforces the rules that have {@code paths}, and {@code @RateLimit} on servlets. Map it to {@code /*} with
 * {@code async-supported}.
 *
 * <p>Init-params, all optional: {@code config} names the configuration file; {@code decide} is {@code auto},
 * {@code ip} (only rules by address or by the body, ahead of an authenticating filter), {@code all} (leave nothing to JAX-RS) or
 * {@code none} (leave everything to a later adapter); {@code queue} is {@code auto}, {@code async} or {@code blocking}.
 *
 * <p>To use a limiter that you built, set it as the context attribute {@link Deployment#ATTRIBUTE} from a
 * {@code ServletContextListener}, or pass it to the constructor.
 */
public final class RateLimitFilter implements Filter {
    private record Running(Installation installation, HttpLimiter limiter, Servlets servlets, InitParams options) {}

    private final @Nullable Headgate supplied;
    private @Nullable Running running;

    /** Uses the application's limiter, which is built from the configuration file if need be, and closes it. */
    public RateLimitFilter() {
        supplied = null;
    }

    /** Uses this limiter. The caller closes it. */
    public RateLimitFilter(Headgate headgate) {
        supplied = Objects.requireNonNull(headgate);
    }

    /** The limiter of an application whose filter has started. */
    public static Headgate headgate(ServletContext context) {
        return Installation.headgate(context::getAttribute);
    }

    /** The request's decision, to settle its cost or read what is left. It stays usable after the response has ended. */
    public static Decision decision(ServletRequest request) {
        return RequestDecision.of(request.getAttribute(Visit.ATTRIBUTE));
    }

    @Override
    public void init(FilterConfig config) {
        ServletContext context = config.getServletContext();
        InitParams options = InitParams.read(config);
        Installation installation = Installation.join(
                context::getAttribute, context::setAttribute, context::getResource, supplied, options.config());
        try {
            HttpLimiter limiter = installation.headgate().http();
            running = new Running(installation, limiter, new Servlets(context, limiter), options);
        } catch (RuntimeException e) {
            // A filter that fails to start is never destroyed.
            installation.close();
            throw e;
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        DispatcherType dispatch = request.getDispatcherType();
        if (dispatch == DispatcherType.ERROR
                || dispatch == DispatcherType.INCLUDE
                || !(request instanceof HttpServletRequest http)
                || !(response instanceof HttpServletResponse httpResponse)) {
            chain.doFilter(request, response);
            return;
        }
        Running state = Objects.requireNonNull(running, "the filter has not been initialised");
        ServletView view = new ServletView(http, Map.of());
        Visit seen = (Visit) request.getAttribute(Visit.ATTRIBUTE);
        Visit visit = seen != null ? seen : state.limiter().begin(view, httpResponse::setHeader);
        HttpServletRequest passed = seen != null ? http : RereadRequest.of(http, response, visit);
        if (passed != http) {
            view = new ServletView(passed, Map.of());
        }
        FilterPass pass =
                new FilterPass(visit, view, httpResponse, state.servlets().serving(http), state.options());
        if (seen == null) {
            request.setAttribute(Visit.ATTRIBUTE, visit);
            pass.lead(chain);
        } else {
            pass.follow(chain);
        }
    }

    @Override
    public void destroy() {
        if (running != null) {
            running.installation().close();
        }
    }
}
