package dev.headgate.spring;

import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import dev.headgate.servlet.Exchanges;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/** Decides a request's path rules and annotations together, once its user and its handler are known. */
final class ControllerInterceptor implements HandlerInterceptor {
    private final Controllers controllers;

    ControllerInterceptor(Controllers controllers) {
        this.controllers = controllers;
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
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
            Exchanges.send(reply, response);
        }
        return reply == null;
    }
}
