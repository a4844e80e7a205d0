package dev.headgate.spring;

import dev.headgate.http.Endpoint;
import dev.headgate.http.HttpLimiter;
import dev.headgate.internal.http.Inheritance;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;

/** The application's handler methods as endpoints. */
final class Controllers implements StrayAnnotations.Enforcer {
    private record Key(Class<?> type, Method method) {}

    private final HttpLimiter limiter;
    private final ConfigurableListableBeanFactory beans;
    private final Map<Key, Endpoint> endpoints = new ConcurrentHashMap<>();
    private volatile boolean anyLimited;

    Controllers(HttpLimiter limiter, ConfigurableListableBeanFactory beans) {
        this.limiter = limiter;
        this.beans = beans;
    }

    @Override
    public Map<Class<?>, List<Method>> declareAll() {
        Map<Class<?>, List<Method>> handlers = new HashMap<>();
        for (var mapping :
                beans.getBeansOfType(RequestMappingInfoHandlerMapping.class).values()) {
            mapping.getHandlerMethods().forEach((info, handler) -> {
                // In Spring's templates, {*name} is a variable too.
                String templates = String.join(" ", info.getPatternValues()).replace("{*", "{");
                limiter.checkVariables(endpoint(handler), templates);
                handlers.computeIfAbsent(classOf(handler), type -> new ArrayList<>())
                        .add(handler.getMethod());
            });
        }
        anyLimited = handlers.keySet().stream().anyMatch(Inheritance::isLimited);
        return handlers;
    }

    /** Whether any controller carries an annotation. */
    boolean anyLimited() {
        return anyLimited;
    }

    /** A mapping that was registered after start-up is declared at its first request. */
    Endpoint endpoint(HandlerMethod handler) {
        var key = new Key(handler.getBeanType(), handler.getMethod());
        Endpoint known = endpoints.get(key);
        return known != null ? known : endpoints.computeIfAbsent(key, absent -> declare(handler));
    }

    private Endpoint declare(HandlerMethod handler) {
        Class<?> type = classOf(handler);
        Method method = handler.getMethod();
        return limiter.endpoint(Inheritance.describe(type, method), type, List.of(), List.of(method));
    }

    private Class<?> classOf(HandlerMethod handler) {
        // Until a lazy bean is made, only the interface that its factory method returns is known.
        if (handler.getBeanType().isInterface()
                && handler.getBean() instanceof String name
                && beans.isSingleton(name)) {
            beans.getBean(name);
        }
        return handler.getBean() instanceof String name
                ? Objects.requireNonNullElse(StrayAnnotations.classOf(beans, name), handler.getBeanType())
                : ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(handler.getBean()));
    }
}
