package dev.headgate.internal.http;

import dev.headgate.annotations.By;
import dev.headgate.http.Request;
import dev.headgate.internal.rule.Conditions;
import dev.headgate.internal.syntax.Glob;
import dev.headgate.internal.syntax.PathPattern;
import dev.headgate.internal.syntax.RangeMap;
import dev.headgate.internal.window.Digests;
import dev.headgate.rule.Condition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some values of one term of conditions, such as hosts, and how to find those that a request has. */
interface RequestTerms<T> {
    /** Shows the visitor what belongs to each value that the request has, until it says true. */
    boolean anyMatch(ClientRequest request, Predicate<T> visitor);

    static <T> RequestTerms<T> of(String term, List<Map.Entry<String, T>> values, Predicate<ClientRequest> signedIn) {
        String name = term.substring(term.indexOf(':') + 1);
        return switch (term) {
            case Conditions.PATHS -> paths(values);
            case Conditions.RANGES -> ranges(new RangeMap<>(values));
            case Conditions.ROLES ->
                (request, visitor) -> request.principal() != null
                        && values.stream()
                                .anyMatch(role -> request.hasRole(role.getKey()) && visitor.test(role.getValue()));
            case Conditions.AUTHENTICATED -> text(request -> String.valueOf(signedIn.test(request)), values);
            case Conditions.HOSTS -> text(ClientRequest::host, values);
            // HEAD runs the handler of GET.
            case Conditions.METHODS ->
                text(
                        Request::method,
                        values.stream()
                                .flatMap(method -> method.getKey().equals("GET")
                                        ? Stream.of(method, Map.entry("HEAD", method.getValue()))
                                        : Stream.of(method))
                                .toList());
            default ->
                named(
                        term.startsWith(By.QUERY) ? request -> request.query(name) : request -> request.header(name),
                        values);
        };
    }

    /** Returns a lookup for each term of a condition. */
    static List<RequestTerms<Boolean>> termsOf(Condition condition, Predicate<ClientRequest> signedIn) {
        return condition.terms().entrySet().stream()
                .map(term -> of(
                        term.getKey(),
                        term.getValue().stream()
                                .map(value -> Map.entry(value, true))
                                .toList(),
                        signedIn))
                .toList();
    }

    static boolean meets(ClientRequest request, List<RequestTerms<Boolean>> terms) {
        boolean all = true;
        for (int i = 0; all && i < terms.size(); i++) {
            all = terms.get(i).anyMatch(request, hit -> true);
        }
        return all;
    }

    /** Returns a test of whether a request meets one of the conditions. */
    static Predicate<ClientRequest> anyOf(List<Condition> conditions, Predicate<ClientRequest> signedIn) {
        var each = conditions.stream().map(one -> termsOf(one, signedIn)).toList();
        return request -> {
            boolean any = false;
            for (int i = 0; !any && i < each.size(); i++) {
                any = meets(request, each.get(i));
            }
            return any;
        };
    }

    private static <T> RequestTerms<T> paths(List<Map.Entry<String, T>> values) {
        PathIndex<T> index = new PathIndex<>();
        values.forEach(path -> index.add(PathPattern.parse(path.getKey()), List.of(), path.getValue()));
        return (request, visitor) -> index.match(request.path(), "", false, (found, match) -> {
            boolean any = found;
            for (int i = 0; !any && i < match.values.size(); i++) {
                any = visitor.test(match.values.get(i));
            }
            return any;
        });
    }

    private static <T> RequestTerms<T> ranges(RangeMap<T> ranges) {
        return (request, visitor) -> {
            RangeMap.Hit<T> hit = ranges.find(request.address());
            while (hit != null && !visitor.test(hit.value())) {
                hit = hit.wider();
            }
            return hit != null;
        };
    }

    /** A value may be written as its hash, as a secret in live rules must be. */
    private static <T> RequestTerms<T> named(
            Function<ClientRequest, @Nullable String> reader, List<Map.Entry<String, T>> values) {
        var hashes =
                values.stream().filter(value -> Digests.isHash(value.getKey())).toList();
        RequestTerms<T> plain = text(
                reader,
                values.stream().filter(value -> !Digests.isHash(value.getKey())).toList());
        RequestTerms<T> hashed = text(
                request -> Optional.ofNullable(reader.apply(request))
                        .map(Digests::hash)
                        .orElse(null),
                hashes);
        return hashes.isEmpty()
                ? plain
                : (request, visitor) -> plain.anyMatch(request, visitor) || hashed.anyMatch(request, visitor);
    }

    private static <T> RequestTerms<T> text(
            Function<ClientRequest, @Nullable String> reader, List<Map.Entry<String, T>> values) {
        GlobIndex<T> index = new GlobIndex<>();
        values.forEach(value -> index.add(Glob.of(value.getKey()), value.getValue()));
        return (request, visitor) -> {
            String sent = reader.apply(request);
            return sent != null && index.anyMatch(sent, visitor);
        };
    }
}
