package dev.headgate.spring;

import dev.headgate.http.HttpLimiter;
import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import dev.headgate.servlet.Exchanges;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/** Decides a request's path rules and annotations together, once its user and its handler are known. */
final class ControllerInterceptor implements HandlerInterceptor {
    private final HttpLimiter limiter;
    private final Controllers controllers;

    ControllerInterceptor(HttpLimiter limiter, Controllers controllers) {
        this.limiter = limiter;
        this.controllers = controllers;
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
        if (MockRequests.isUnseen(request)) {
            MockRequests.begin(limiter, request, response);
        }
        DispatcherType dispatch = request.getDispatcherType();
        // Without a visit, the request came in by the management port, which has no filters.
        if (dispatch == DispatcherType.ERROR
                || dispatch == DispatcherType.INCLUDE
                || !(request.getAttribute(Visit.ATTRIBUTE) instanceof Visit visit)) {
            return true;
        }
        if (handler instanceof HandlerMethod method) {
            visit.reach(controllers.endpoint(method));
        }
        Object variables = request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE);
        Reply reply = visit.decide(
                Phase.ALL, Exchanges.view(request, variables instanceof Map<?, ?> given ? given : Map.of()));
        if (reply != null) {
            MockRequests.finish(request, reply.status(), null);
            Exchanges.send(reply, response);
        }
        return reply == null;
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
        MockRequests.finish(
                request,
                failure == null ? response.getStatus() : HttpServletResponse.SC_INTERNAL_SERVER_ERROR,
                response.getHeader("Location"));
    }
}
