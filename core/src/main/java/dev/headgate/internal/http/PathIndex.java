package dev.headgate.internal.http;

import dev.headgate.internal.syntax.PathPattern;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds what applies to a path and method, in a tree of segments, so that patterns that do not match cost nothing.
 * Empty segments are skipped: frameworks serve {@code /login/} and {@code //login} as {@code /login}.
 */
final class PathIndex<V> {
    /** The method under which a CORS preflight is looked up. Only rules that name OPTIONS apply to it. */
    static final String PREFLIGHT = "preflight";

    /** The values of one pattern and method. Compared by identity, which makes it a cheap key. */
    static final class Match<V> {
        final List<V> values = new ArrayList<>();
    }

    private final Fork<V> root = new Fork<>();
    private final Map<String, PathEnd<V>> extensions = new HashMap<>();
    private boolean empty = true;

    /** With no methods, the value is for all. */
    void add(PathPattern pattern, List<String> methods, V value) {
        leafOf(pattern).add(methods, value);
        empty = false;
    }

    boolean isEmpty() {
        return empty;
    }

    /** Folds every match into {@code start}. A rule's more specific pattern comes before its wider one. */
    <T> T match(String path, String method, T start, BiFunction<T, Match<V>, T> fold) {
        T result = root.match(path, 0, method, start, fold);
        return extensions.isEmpty() ? result : PathEnd.match(extensions.get(extension(path)), method, result, fold);
    }

    /** The segment at this position, of a path that has one. */
    static String segment(String path, int position) {
        int start = skipSlashes(path, 0);
        for (int i = 0; i < position; i++) {
            start = skipSlashes(path, segmentEnd(path, start));
        }
        return path.substring(start, segmentEnd(path, start));
    }

    private PathEnd<V> leafOf(PathPattern pattern) {
        if (pattern.extension() != null) {
            return extensions.computeIfAbsent(pattern.extension(), extension -> new PathEnd<>());
        }
        Fork<V> fork = root;
        for (PathPattern.Segment segment : pattern.segments()) {
            fork = fork.child(segment);
        }
        return pattern.prefix() ? fork.below : fork.here;
    }

    private static String extension(String path) {
        int end = path.length();
        while (end > 0 && path.charAt(end - 1) == '/') {
            end--;
        }
        int dot = path.lastIndexOf('.', end - 1);
        return dot > path.lastIndexOf('/', end - 1) ? path.substring(dot + 1, end) : "";
    }

    private static int skipSlashes(String path, int from) {
        int at = from;
        while (at < path.length() && path.charAt(at) == '/') {
            at++;
        }
        return at;
    }

    private static int segmentEnd(String path, int start) {
        return ClientRequest.indexOf('/', path, start, path.length());
    }

    private static final class Fork<V> {
        private final SegmentMap<Fork<V>> literals = new SegmentMap<>();
        private final PathEnd<V> here = new PathEnd<>();
        private final PathEnd<V> below = new PathEnd<>();
        private @Nullable Fork<V> any;
        private final List<Map.Entry<PathPattern.Segment, Fork<V>>> wild = new ArrayList<>(0);

        Fork<V> child(PathPattern.Segment segment) {
            if (segment.text().isLiteral()) {
                return literals.computeIfAbsent(segment.text().prefix(), Fork::new);
            }
            if (segment.matchesAll()) {
                any = any == null ? new Fork<>() : any;
                return any;
            }
            var nameless = new PathPattern.Segment(segment.text(), segment.variable() == null ? null : "");
            if (wild.stream().noneMatch(known -> known.getKey().equals(nameless))) {
                wild.add(Map.entry(nameless, new Fork<>()));
                wild.sort(Comparator.comparingInt(
                        known -> -known.getKey().text().toString().length()));
            }
            return wild.stream()
                    .filter(known -> known.getKey().equals(nameless))
                    .findFirst()
                    .orElseThrow()
                    .getValue();
        }

        <T> T match(String path, int from, String method, T earlier, BiFunction<T, Match<V>, T> fold) {
            T result = earlier;
            int start = skipSlashes(path, from);
            if (start == path.length()) {
                result = PathEnd.match(here, method, result, fold);
            } else if (any != null || !wild.isEmpty() || !literals.isEmpty()) {
                int end = segmentEnd(path, start);
                String sent = wild.isEmpty() ? "" : path.substring(start, end);
                Fork<V> literal = literals.isEmpty() ? null : literals.get(path, start, end);
                if (literal != null) {
                    result = literal.match(path, end, method, result, fold);
                }
                for (int i = 0; i < wild.size(); i++) {
                    if (wild.get(i).getKey().matches(sent)) {
                        result = wild.get(i).getValue().match(path, end, method, result, fold);
                    }
                }
                if (any != null) {
                    result = any.match(path, end, method, result, fold);
                }
            }
            return PathEnd.match(below, method, result, fold);
        }
    }

    /** The values of one pattern, by method. */
    private static final class PathEnd<V> {
        private final Match<V> anyMethod = new Match<>();
        private final Map<String, Match<V>> byMethod = new HashMap<>(2);

        void add(List<String> methods, V value) {
            if (methods.isEmpty()) {
                anyMethod.values.add(value);
            }
            methods.forEach(method -> add(method, value));
            // HEAD runs the handler of GET.
            if (methods.contains("GET") && !methods.contains("HEAD")) {
                add("HEAD", value);
            }
            if (methods.contains("OPTIONS")) {
                add(PREFLIGHT, value);
            }
        }

        private void add(String method, V value) {
            byMethod.computeIfAbsent(method, name -> new Match<>()).values.add(value);
        }

        static <V, T> T match(@Nullable PathEnd<V> leaf, String method, T earlier, BiFunction<T, Match<V>, T> fold) {
            if (leaf == null) {
                return earlier;
            }
            boolean any = !leaf.anyMethod.values.isEmpty() && !method.equals(PREFLIGHT);
            T result = any ? fold.apply(earlier, leaf.anyMethod) : earlier;
            Match<V> named = leaf.byMethod.get(method);
            return named == null ? result : fold.apply(result, named);
        }
    }
}
