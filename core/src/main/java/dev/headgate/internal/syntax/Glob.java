package dev.headgate.internal.syntax;

import java.util.List;

/** Text in which {@code *} stands for any text, also none. It is kept as the pieces between them. */
public record Glob(List<String> pieces) {
    public static Glob of(String text) {
        return new Glob(List.of(text.split("\\*", -1)));
    }

    public String prefix() {
        return pieces.get(0);
    }

    public String suffix() {
        return pieces.getLast();
    }

    public boolean isLiteral() {
        return pieces.size() == 1;
    }

    /** Never backtracks: the earliest place for each piece leaves the most room for the rest. */
    public boolean matches(String text) {
        if (isLiteral() || !text.startsWith(prefix()) || !text.endsWith(suffix())) {
            return text.equals(prefix()) && isLiteral();
        }
        int at = prefix().length();
        for (int i = 1; i < pieces.size() - 1 && at >= 0; i++) {
            int found = text.indexOf(pieces.get(i), at);
            at = found < 0 ? -1 : found + pieces.get(i).length();
        }
        return at >= 0 && at <= text.length() - suffix().length();
    }

    @Override
    public String toString() {
        return String.join("*", pieces);
    }
}
