package dev.headgate.servlet;

import dev.headgate.http.Endpoint;
import dev.headgate.http.HttpLimiter;
import dev.headgate.internal.Installation;
import dev.headgate.internal.http.Inheritance;
import dev.headgate.rule.ConfigException;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The application's servlets as endpoints. Their annotations are read and checked when the filter starts. */
final class Servlets {
    private static final System.Logger LOG = System.getLogger(RateLimitFilter.class.getName());
    private static final List<String> HANDLERS =
            List.of("doGet", "doHead", "doPost", "doPut", "doPatch", "doDelete", "doOptions", "doTrace");

    /**
     * @param hasAdapter whether a framework's adapter, such as that of JAX-RS, runs inside this servlet
     * @param admin whether it is Headgate's admin servlet
     */
    record Served(Map<String, Endpoint> byMethod, Endpoint otherMethods, boolean hasAdapter, boolean admin) {
        Endpoint endpoint(String method) {
            return byMethod.getOrDefault(method, otherMethods);
        }
    }

    private final ServletContext context;
    private final HttpLimiter limiter;
    private final Map<String, Served> targets = new ConcurrentHashMap<>();

    Servlets(ServletContext context, HttpLimiter limiter) {
        this.context = context;
        this.limiter = limiter;
        for (ServletRegistration servlet : context.getServletRegistrations().values()) {
            Class<?> type = typeOf(servlet.getName());
            if (Inheritance.isLimited(type)) {
                refuseStrayAnnotations(type);
                limiter.checkVariables(endpoint(servlet.getName(), type, HANDLERS), "");
                warnIfUnfiltered(servlet);
            }
            noteMissingAdapter(servlet);
        }
    }

    /** Resolved at a servlet's first request, by when it has started and the JAX-RS adapter has made itself known. */
    Served serving(HttpServletRequest request) {
        String name = Objects.requireNonNullElse(request.getHttpServletMapping().getServletName(), "");
        Served target = targets.get(name);
        return target != null ? target : targets.computeIfAbsent(name, this::read);
    }

    private Served read(String name) {
        Class<?> type = typeOf(name);
        Map<String, Endpoint> byMethod = new HashMap<>();
        for (String handler : HANDLERS) {
            // HttpServlet answers HEAD by running doGet.
            List<String> run = handler.equals("doHead") ? List.of(handler, "doGet") : List.of(handler);
            byMethod.put(handler.substring(2).toUpperCase(Locale.ROOT), endpoint(name, type, run));
        }
        boolean hasAdapter = context.getAttribute(Installation.frameworkMark(name)) != null;
        ServletRegistration servlet = context.getServletRegistration(name);
        boolean admin = servlet != null && "dev.headgate.admin.AdminServlet".equals(servlet.getClassName());
        return new Served(byMethod, endpoint(name, type, List.of()), hasAdapter, admin);
    }

    private Endpoint endpoint(String servlet, Class<?> type, List<String> handlers) {
        String name = servlet + "#" + (handlers.isEmpty() ? "service" : handlers.getLast());
        return Inheritance.isLimited(type)
                ? limiter.endpoint(name, type, limited(type, List.of("service")), limited(type, handlers))
                : new Endpoint(name, false, List.of(), List.of());
    }

    private static List<Method> limited(Class<?> type, List<String> names) {
        return Inheritance.limitedMethods(type).stream()
                .filter(method -> names.contains(method.getName()))
                .toList();
    }

    private Class<?> typeOf(String name) {
        ServletRegistration servlet = context.getServletRegistration(name);
        if (servlet == null || servlet.getClassName() == null) {
            return HttpServlet.class;
        }
        try {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            Class<?> type = Inheritance.unproxied(Class.forName(servlet.getClassName(), false, loader));
            return Inheritance.isLimited(type) ? type : HttpServlet.class;
        } catch (ClassNotFoundException | LinkageError e) {
            // A container's own servlets are often hidden from the application.
            Level level = servlet.getClassName().matches("org\\.(apache|eclipse)\\..*") ? Level.DEBUG : Level.WARNING;
            LOG.log(level, "Cannot look for @RateLimit on servlet " + name + ": " + e);
            return HttpServlet.class;
        }
    }

    private static void refuseStrayAnnotations(Class<?> type) {
        for (Method method : Inheritance.limitedMethods(type)) {
            boolean handles =
                    HANDLERS.contains(method.getName()) || method.getName().equals("service");
            if (!handles || method.getParameterCount() != 2) {
                throw new ConfigException(Inheritance.describe(type, method) + ": @RateLimit cannot be enforced here. "
                        + "In a servlet, put it on the class, on service, or on one of " + HANDLERS);
            }
        }
    }

    private static void noteMissingAdapter(ServletRegistration servlet) {
        if (String.valueOf(servlet.getClassName()).matches(".*\\.(jersey|resteasy|jaxrs)\\..*")
                && Servlets.class.getClassLoader().getResource("dev/headgate/jaxrs/RateLimitFeature.class") == null) {
            LOG.log(
                    Level.INFO,
                    "Only path rules apply to servlet " + servlet.getName()
                            + "; @RateLimit on its resources needs headgate-jaxrs-adapter");
        }
    }

    private void warnIfUnfiltered(ServletRegistration servlet) {
        for (String mapping : servlet.getMappings()) {
            if (filters().noneMatch(filter -> covers(filter, servlet.getName(), mapping))) {
                LOG.log(
                        Level.WARNING,
                        "@RateLimit on " + servlet.getClassName() + " is not enforced at " + mapping
                                + ", because RateLimitFilter is not mapped to it");
            }
        }
    }

    private Stream<? extends FilterRegistration> filters() {
        return context.getFilterRegistrations().values().stream()
                .filter(filter -> RateLimitFilter.class.getName().equals(filter.getClassName()));
    }

    private static boolean covers(FilterRegistration filter, String servlet, String mapping) {
        return each(filter.getServletNameMappings()).anyMatch(name -> name.equals(servlet) || name.equals("*"))
                || each(filter.getUrlPatternMappings()).anyMatch(pattern -> covers(pattern, mapping));
    }

    /** Liberty gives null for no mappings. */
    private static Stream<String> each(@Nullable Collection<String> mappings) {
        return mappings == null ? Stream.empty() : mappings.stream();
    }

    private static boolean covers(String pattern, String mapping) {
        if (pattern.endsWith("/*")) {
            return pattern.equals("/*") || (mapping + "/").startsWith(pattern.substring(0, pattern.length() - 1));
        }
        return pattern.startsWith("*.") ? mapping.endsWith(pattern.substring(1)) : pattern.equals(mapping);
    }
}
