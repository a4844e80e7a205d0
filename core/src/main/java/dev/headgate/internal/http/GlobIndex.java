package dev.headgate.internal.http;

import dev.headgate.internal.syntax.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Finds the globs that match a text. They are filed by their fixed start or end, so the others cost nothing. */
final class GlobIndex<T> {
    private final Letter<T> starts = new Letter<>();
    private final Letter<T> ends = new Letter<>();

    void add(Glob glob, T value) {
        boolean byEnd = glob.suffix().length() > glob.prefix().length();
        String fixed = byEnd ? glob.suffix() : glob.prefix();
        Letter<T> letter = byEnd ? ends : starts;
        for (int i = 0; i < fixed.length(); i++) {
            letter = letter.child(fixed.charAt(byEnd ? fixed.length() - 1 - i : i));
        }
        letter.globs.add(Map.entry(glob, value));
    }

    /** Shows the visitor the value of each glob that matches, until it says true. */
    boolean anyMatch(String text, Predicate<T> visitor) {
        return walk(starts, text, 0, 1, visitor) || walk(ends, text, text.length() - 1, -1, visitor);
    }

    private boolean walk(Letter<T> root, String text, int from, int step, Predicate<T> visitor) {
        Letter<T> letter = root;
        for (int at = from; ; at += step) {
            for (int i = 0; i < letter.globs.size(); i++) {
                if (letter.globs.get(i).getKey().matches(text)
                        && visitor.test(letter.globs.get(i).getValue())) {
                    return true;
                }
            }
            int next = at < 0 || at >= text.length() ? -1 : letter.following.indexOf(text.charAt(at));
            if (next < 0) {
                return false;
            }
            letter = letter.children.get(next);
        }
    }

    private static final class Letter<T> {
        final List<Map.Entry<Glob, T>> globs = new ArrayList<>(0);
        final List<Letter<T>> children = new ArrayList<>(1);
        String following = "";

        Letter<T> child(char next) {
            if (following.indexOf(next) < 0) {
                following += next;
                children.add(new Letter<>());
            }
            return children.get(following.indexOf(next));
        }
    }
}
