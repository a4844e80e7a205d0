package dev.headgate.spring;

import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import dev.headgate.internal.Installation;
import dev.headgate.servlet.Exchanges;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.CorsConfigurationSource;
import org.springframework.web.cors.DefaultCorsProcessor;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.HandlerExecutionChain;

/** Decides the rules by address or by the body ahead of authentication, those on the controller that the request is for included. */
final class AddressFilter extends HttpFilter {
    private static final long serialVersionUID = 1;
    /** The bean that Spring Security takes its CORS configuration from. */
    private static final String SECURITY_CORS = "corsConfigurationSource";

    private final transient Controllers controllers;
    private final transient ListableBeanFactory beans;
    private final transient Lookahead lookahead;
    private final transient Set<String> dispatchers = new HashSet<>();

    AddressFilter(Controllers controllers, ListableBeanFactory beans) {
        this.controllers = controllers;
        this.beans = beans;
        this.lookahead = new Lookahead(beans);
    }

    @Override
    public void init(FilterConfig config) {
        ServletContext context = config.getServletContext();
        dispatchers.add(MockRequests.SERVLET);
        context.getServletRegistrations().forEach((name, servlet) -> {
            if (DispatcherServlet.class.getName().equals(servlet.getClassName())) {
                dispatchers.add(name);
            }
        });
        dispatchers.forEach(name -> context.setAttribute(Installation.frameworkMark(name), true));
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Visit visit = (Visit) request.getAttribute(Visit.ATTRIBUTE);
        HandlerExecutionChain ahead = controllers.anyLimited() ? handlerOf(request) : null;
        if (ahead != null && ahead.getHandler() instanceof HandlerMethod handler) {
            visit.reach(controllers.endpoint(handler));
        }
        Reply reply = visit.decide(Phase.BODY, null);
        if (reply == null) {
            chain.doFilter(request, response);
        } else if (passesCors(request, response)) {
            Exchanges.send(reply, response);
        }
    }

    private @Nullable HandlerExecutionChain handlerOf(HttpServletRequest request) {
        return dispatchers.contains(request.getHttpServletMapping().getServletName()) ? lookahead.find(request) : null;
    }

    /** Spring adds CORS headers only later, and a browser hides a rejection that lacks them. */
    private boolean passesCors(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (request.getHeader("Origin") == null) {
            return true;
        }
        HandlerExecutionChain ahead = handlerOf(request);
        CorsConfiguration cors = Stream.concat(
                        beans.containsBean(SECURITY_CORS) ? Stream.of(beans.getBean(SECURITY_CORS)) : Stream.empty(),
                        ahead == null ? Stream.empty() : ahead.getInterceptorList().stream())
                .filter(CorsConfigurationSource.class::isInstance)
                .map(source -> ((CorsConfigurationSource) source).getCorsConfiguration(request))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return cors == null || new DefaultCorsProcessor().processRequest(cors, request, response);
    }
}
