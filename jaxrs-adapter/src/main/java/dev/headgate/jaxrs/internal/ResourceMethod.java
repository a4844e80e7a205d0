package dev.headgate.jaxrs.internal;

import dev.headgate.http.Endpoint;
import dev.headgate.http.Visit;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A resource method. Its rules depend on the class of the instance that serves it, which only a request reveals:
 * RESTEasy names just the interface beforehand.
 */
public final class ResourceMethod {
    private final Resources resources;
    private final Class<?> declared;
    private final Method method;
    private final Map<Class<?>, Endpoint> endpoints = new ConcurrentHashMap<>();

    ResourceMethod(Resources resources, Class<?> declared, Method method) {
        this.resources = resources;
        this.declared = declared;
        this.method = method;
    }

    /**
     * Adds the method's rules to a visit.
     *
     * @param matched the resource, then the resources whose locators led to it
     */
    public void reach(Visit visit, List<Object> matched) {
        for (int i = matched.size() - 1; i > 0; i--) {
            visit.reach(resources.parent(
                    matched.get(i).getClass(), matched.get(i - 1).getClass()));
        }
        visit.reach(endpoint(matched.isEmpty() ? declared : matched.get(0).getClass()));
    }

    Endpoint endpoint(Class<?> instanceType) {
        Endpoint endpoint = endpoints.get(instanceType);
        if (endpoint == null) {
            boolean telling = declared.isAssignableFrom(instanceType) && !Proxy.isProxyClass(instanceType);
            endpoint = resources.endpoint(telling ? instanceType : declared, method);
            endpoints.put(instanceType, endpoint);
        }
        return endpoint;
    }
}
