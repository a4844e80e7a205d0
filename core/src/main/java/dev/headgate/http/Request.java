package dev.headgate.http;

import org.jspecify.annotations.Nullable;

/** The request that an application's dimensions, cost functions and fallbacks read. Valid only during their call. */
public abstract class Request {
    protected Request() {}

    /** The method, in upper case. */
    public abstract String method();

    /** The decoded path within the application. */
    public abstract String path();

    /** The first line of a header. */
    public abstract @Nullable String header(String name);

    /** The first value of a query parameter, decoded. A form body is never read. */
    public abstract @Nullable String query(String name);

    /** The first value of a cookie, without quotes. */
    public abstract @Nullable String cookie(String name);

    /** A variable of the matched resource's path template. */
    public abstract @Nullable String pathParameter(String name);

    /** The name of the authenticated user. */
    public abstract @Nullable String principal();

    /** The client behind any trusted proxies: an IPv4 address or an IPv6 /64. It is the key of {@code by: ip}. */
    public abstract String ip();

    /** The framework's own request, such as an {@code HttpServletRequest} or a {@code ContainerRequestContext}. */
    public abstract <T> @Nullable T unwrap(Class<T> type);
}
