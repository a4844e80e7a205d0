package dev.headgate.annotations;

/** Dimensions for {@link RateLimit#by()}. Prefixes take a name: {@code By.HEADER + "X-Device"}. */
public final class By {
    /** The resource method or route, whatever its path parameters are. */
    public static final String ENDPOINT = "endpoint";
    /** The client's address; an IPv6 client is its /64. */
    public static final String IP = "ip";
    /** The authenticated principal, unless configured otherwise. */
    public static final String USER = "user";
    /** The tenant. It has no default source: define it under {@code dimensions}. */
    public static final String TENANT = "tenant";
    /** The X-API-Key header, unless configured otherwise. */
    public static final String API_KEY = "api-key";
    /** The region of the node that takes the request. */
    public static final String REGION = "region";
    /** The caller's plan, which overrides by plan read. It has no default source. */
    public static final String PLAN = "plan";
    /** The host that the request names, in lower case and without its port. */
    public static final String HOST = "host";
    /** The request's own path, decoded and normalized, without its query. */
    public static final String URL = "url";
    /** Prefix for the client's network, by the lengths of an IPv4 and an IPv6 prefix: {@code By.NETWORK + "24/48"}. */
    public static final String NETWORK = "ip:";
    /** Prefix for a request header. */
    public static final String HEADER = "header:";
    /** Prefix for a query parameter. */
    public static final String QUERY = "query:";
    /** Prefix for a cookie. */
    public static final String COOKIE = "cookie:";
    /** Prefix for a path parameter. */
    public static final String PATH = "path:";
    /** Prefix for a field of a URL-encoded form. */
    public static final String FORM = "form:";
    /** Prefix for a JSON Pointer into the body: {@code By.JSON + "/email"}. */
    public static final String JSON = "json:";
    /** Prefix for a claim of the token that the container or Spring Security has verified. */
    public static final String CLAIM = "claim:";

    private By() {}
}
