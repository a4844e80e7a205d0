package dev.headgate.spring;

import dev.headgate.internal.http.Inheritance;
import dev.headgate.rule.ConfigException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Stops start-up at a {@code @RateLimit} on a bean where nothing would enforce it. */
final class StrayAnnotations implements SmartInitializingSingleton {
    private static final String JAX_RS_ADAPTER = "dev.headgate.jaxrs.RateLimitFeature";

    /** What enforces annotations on beans. */
    interface Enforcer {
        /** Declares the rules of all handlers, and returns the handling methods of each class. */
        Map<Class<?>, List<Method>> declareAll();
    }

    private final ConfigurableListableBeanFactory beans;
    private final ObjectProvider<Enforcer> enforcer;

    StrayAnnotations(ConfigurableListableBeanFactory beans, ObjectProvider<Enforcer> enforcer) {
        this.beans = beans;
        this.enforcer = enforcer;
    }

    /** The class that the application wrote, behind any proxy. */
    static @Nullable Class<?> classOf(ConfigurableListableBeanFactory beans, String name) {
        Class<?> type = AutoProxyUtils.determineTargetClass(beans, name);
        // The bean's definition knows the target only of proxies that Spring made itself.
        if (type != null && Proxy.isProxyClass(type) && beans.containsSingleton(name)) {
            type = AopProxyUtils.ultimateTargetClass(beans.getBean(name));
        }
        return type == null ? null : ClassUtils.getUserClass(type);
    }

    @Override
    public void afterSingletonsInstantiated() {
        Map<Class<?>, List<Method>> handlers =
                enforcer.getIfAvailable(() -> Map::of).declareAll();
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            Class<?> type = classOf(beans, name);
            if (type != null && isLimited(type) && !hasOwnAdapter(type)) {
                check(type, handlers.getOrDefault(type, List.of()));
            }
        }
    }

    private void check(Class<?> type, List<Method> handlers) {
        List<Method> enforced = handlers.stream()
                .flatMap(handler -> Inheritance.declarations(type, handler).stream())
                .toList();
        for (Method method : Inheritance.limitedMethods(type)) {
            if (!enforced.contains(method)) {
                throw stray(Inheritance.describe(type, method));
            }
        }
        if (handlers.isEmpty()) {
            throw stray(type.getName());
        }
    }

    private ConfigException stray(String place) {
        if (beans.getBeanNamesForType(WebFluxGuard.class, false, false).length > 0) {
            return new ConfigException(place + ": @RateLimit cannot be enforced, because " + WebFluxGuard.REASON
                    + ". Remove it and " + WebFluxGuard.ADVICE);
        }
        return new ConfigException(place + ": @RateLimit cannot be enforced here. Put it on a Spring MVC controller or "
                + "on one of its request mappings; elsewhere, call tryAcquire on the Headgate bean");
    }

    private static boolean isLimited(Class<?> type) {
        try {
            return !type.getName().startsWith("org.springframework.") && Inheritance.isLimited(type);
        } catch (LinkageError e) {
            // A library's bean whose methods mention an optional dependency.
            return false;
        }
    }

    /** Servlets and JAX-RS resources are checked by their adapters. */
    private static boolean hasOwnAdapter(Class<?> type) {
        return Inheritance.of(type).stream().anyMatch(parent -> parent.getName().equals("jakarta.servlet.Servlet"))
                || (ClassUtils.isPresent(JAX_RS_ADAPTER, type.getClassLoader())
                        && Inheritance.methods(type).stream()
                                .flatMap(method -> Arrays.stream(method.getAnnotations()))
                                .anyMatch(found ->
                                        found.annotationType().getPackageName().equals("jakarta.ws.rs")));
    }
}
