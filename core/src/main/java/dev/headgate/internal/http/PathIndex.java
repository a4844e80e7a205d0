package dev.headgate.internal.http;

import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.PathPattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rules of a path and method, in a tree of segments, so that rules that do not match cost nothing.
 * Empty segments are skipped: frameworks serve {@code /login/} and {@code //login} as {@code /login}.
 */
final class PathIndex {
    /** The method under which a CORS preflight is looked up. Only rules that name OPTIONS apply to it. */
    static final String PREFLIGHT = "preflight";

    /** The rules of one pattern and method. Compared by identity, which makes it a cheap key. */
    static final class Match {
        private final List<Bound> rules = new ArrayList<>();

        List<Bound> rules() {
            return rules;
        }
    }

    private final Fork root = new Fork();
    private final Map<String, Leaf> extensions = new HashMap<>();
    private boolean empty = true;

    PathIndex(List<ResolvedRule> rules) {
        for (ResolvedRule rule : rules) {
            for (String path : rule.paths()) {
                PathPattern pattern = PathPattern.parse(path);
                leafOf(pattern).add(new Bound(rule, pattern));
                empty = false;
            }
        }
    }

    boolean isEmpty() {
        return empty;
    }

    /** Folds every match into {@code start}. A rule's more specific pattern comes before its wider one. */
    <T> T match(String path, String method, T start, BiFunction<T, Match, T> fold) {
        T result = root.match(path, 0, method, start, fold);
        return extensions.isEmpty() ? result : Leaf.match(extensions.get(extension(path)), method, result, fold);
    }

    /** The segment at this position, or null if the path is shorter. */
    static @Nullable String segment(String path, int position) {
        int start = skipSlashes(path, 0);
        for (int i = 0; i < position; i++) {
            start = skipSlashes(path, segmentEnd(path, start));
        }
        return start == path.length() ? null : path.substring(start, segmentEnd(path, start));
    }

    private Leaf leafOf(PathPattern pattern) {
        if (pattern.extension() != null) {
            return extensions.computeIfAbsent(pattern.extension(), extension -> new Leaf());
        }
        Fork fork = root;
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

    private static final class Fork {
        private final Map<String, Fork> literals = new HashMap<>();
        private final Leaf here = new Leaf();
        private final Leaf below = new Leaf();
        private @Nullable Fork variable;

        Fork child(PathPattern.Segment segment) {
            if (!segment.variable()) {
                return literals.computeIfAbsent(segment.text(), text -> new Fork());
            }
            if (variable == null) {
                variable = new Fork();
            }
            return variable;
        }

        <T> T match(String path, int from, String method, T earlier, BiFunction<T, Match, T> fold) {
            T result = earlier;
            int start = skipSlashes(path, from);
            if (start == path.length()) {
                result = Leaf.match(here, method, result, fold);
            } else if (variable != null || !literals.isEmpty()) {
                int end = segmentEnd(path, start);
                Fork literal = literals.isEmpty() ? null : literals.get(path.substring(start, end));
                if (literal != null) {
                    result = literal.match(path, end, method, result, fold);
                }
                if (variable != null) {
                    result = variable.match(path, end, method, result, fold);
                }
            }
            return Leaf.match(below, method, result, fold);
        }
    }

    /** The rules of one pattern, by method. */
    private static final class Leaf {
        private final Match anyMethod = new Match();
        private final Map<String, Match> byMethod = new HashMap<>(2);

        void add(Bound bound) {
            List<String> methods = bound.rule().methods();
            if (methods.isEmpty()) {
                anyMethod.rules.add(bound);
            }
            methods.forEach(method -> add(method, bound));
            // HEAD runs the handler of GET.
            if (methods.contains("GET") && !methods.contains("HEAD")) {
                add("HEAD", bound);
            }
            if (methods.contains("OPTIONS")) {
                add(PREFLIGHT, bound);
            }
        }

        private void add(String method, Bound bound) {
            byMethod.computeIfAbsent(method, name -> new Match()).rules.add(bound);
        }

        static <T> T match(@Nullable Leaf leaf, String method, T earlier, BiFunction<T, Match, T> fold) {
            if (leaf == null) {
                return earlier;
            }
            boolean any = !leaf.anyMethod.rules.isEmpty() && !method.equals(PREFLIGHT);
            T result = any ? fold.apply(earlier, leaf.anyMethod) : earlier;
            Match named = leaf.byMethod.get(method);
            return named == null ? result : fold.apply(result, named);
        }
    }
}
