package dev.headgate.server.replay;

import dev.headgate.annotations.By;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Which member of a JSON line holds each part of a request: the one that the user names, or else a usual one. */
final class JsonFields {
    static final String TIME = "time";
    static final String METHOD = "method";
    static final String STATUS = "status";

    /** Method, target and version in one. */
    static final String REQUEST = "request";

    private static final String HOST_HEADER = By.HEADER + By.HOST;

    /** The variables of nginx, and the members of Caddy, Traefik and Istio. The more exact come first. */
    private static final Map<String, String> USUAL = Map.of(
            TIME,
            "msec startutc start_time ts timestamp @timestamp time time_iso8601 time_local",
            By.IP,
            "ip client_ip remote_addr request.client_ip request.remote_ip clienthost downstream_remote_address",
            METHOD,
            "method request_method request.method requestmethod",
            By.URL,
            "request_uri url uri path request.uri requestpath",
            REQUEST,
            "request",
            STATUS,
            "status response_code downstreamstatus",
            By.USER,
            "user remote_user user_id clientusername",
            By.HOST,
            "host http_host authority request.host requesthost");

    private final Map<String, String> named = new HashMap<>();
    private final Map<String, List<String>> names = new HashMap<>();
    private final String userSource;

    /** @param userSource where the rules find the user, which a log may have too */
    JsonFields(Map<String, String> given, String userSource) {
        this.userSource = userSource;
        given.forEach((typed, member) -> {
            String field = normalise(typed);
            if (!USUAL.containsKey(field) && !field.startsWith(By.HEADER)) {
                throw new ConfigException("--field: " + Words.quote(typed) + " is neither header:NAME nor one of "
                        + USUAL.keySet().stream().sorted().toList());
            }
            named.put(field, member.toLowerCase(Locale.ROOT));
        });
    }

    boolean isNamed(String field) {
        return named.containsKey(field);
    }

    /** The members to look for, in lower case and in order. */
    List<String> names(String field) {
        return names.computeIfAbsent(field, asked -> lookUp(normalise(asked)).toList());
    }

    private Stream<String> lookUp(String field) {
        if (isNamed(field)) {
            return Stream.of(named.get(field));
        }
        if (field.startsWith(By.HEADER)) {
            String header = field.substring(By.HEADER.length());
            String variable = header.replace('-', '_');
            return Stream.of("http_" + variable, "request.headers." + header, "request_" + header, header, variable);
        }
        Stream<String> usual = Stream.of(USUAL.getOrDefault(field, field).split(" ", -1));
        return field.equals(By.USER) && userSource.startsWith(By.HEADER)
                ? Stream.concat(lookUp(normalise(userSource)), usual)
                : usual;
    }

    private static String normalise(String field) {
        return field.equalsIgnoreCase(HOST_HEADER) ? By.HOST : field.toLowerCase(Locale.ROOT);
    }
}
