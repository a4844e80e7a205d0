package dev.headgate.internal.window;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key is a string, or several in a chain that costs no string building. Its text form, for the wire and for
 * people, joins the parts with {@code |} and escapes what would be ambiguous or unprintable.
 */
public final class Keys {
    /** The key of a rule that has one counter. As a part, it marks the next part as a stand-in for a missing one. */
    public static final String NONE = "";

    private static final HexFormat HEX = HexFormat.of();
    private static final int ESCAPE_LENGTH = 5;

    private static final long MIX = 0x9E3779B97F4A7C15L;

    private Keys() {}

    /** Comparable, so that keys with colliding hashes still cost a map only logarithmic time. */
    private record Composite(Object head, String last) implements Comparable<Composite> {
        /** Written out because nodes must agree on it. */
        @Override
        public int hashCode() {
            return head.hashCode() * 0x01000193 + last.hashCode();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Composite composite && last.equals(composite.last) && head.equals(composite.head);
        }

        @Override
        public int compareTo(Composite other) {
            return toString().compareTo(other.toString());
        }

        @Override
        public String toString() {
            return text(head) + '|' + text(last);
        }
    }

    /** Returns {@code head} with one more part, or that part alone. */
    public static Object append(@Nullable Object head, String part) {
        return head == null ? part : new Composite(head, part);
    }

    /** Returns a key's parts, with null for each that was missing. */
    public static List<@Nullable String> parts(Object key) {
        List<@Nullable String> parts = new ArrayList<>(4);
        Object rest = key;
        for (; rest instanceof Composite composite; rest = composite.head) {
            parts.add(0, composite.last);
        }
        parts.add(0, (String) rest);
        for (int i = 0; i < parts.size() - 1; i++) {
            if (NONE.equals(parts.get(i))) {
                parts.set(i, null);
                parts.remove(i + 1);
            }
        }
        return parts;
    }

    /** Returns the text form of a key. */
    public static String text(Object key) {
        if (!(key instanceof String part)) {
            return key.toString();
        }
        StringBuilder text = null; // most keys are their own text
        for (int i = 0; i < part.length(); i++) {
            char c = part.charAt(i);
            if (c == '|' || c == '\\' || Character.isISOControl(c) || Character.isSurrogate(c)) {
                text = text != null ? text : new StringBuilder().append(part, 0, i);
                text.append('\\').append(HEX.toHexDigits(c));
            } else if (text != null) {
                text.append(c);
            }
        }
        return text == null ? part : text.toString();
    }

    /** Returns a hash that nobody can aim at who does not know the seed. */
    public static long hash(long seed, String text) {
        long hash = seed;
        for (int i = 0; i < text.length(); i++) {
            hash = mix(hash + text.charAt(i));
        }
        return mix(hash);
    }

    private static long mix(long value) {
        long mixed = value * MIX;
        return (mixed ^ (mixed >>> 29)) * MIX;
    }

    /** Returns the key that has the given text form. */
    public static Object parse(String text) {
        Object key = null;
        StringBuilder part = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '|') {
                key = append(key, part.toString());
                part.setLength(0);
            } else if (c == '\\' && i + ESCAPE_LENGTH <= text.length()) {
                part.append((char) HexFormat.fromHexDigits(text, i + 1, i + ESCAPE_LENGTH));
                i += ESCAPE_LENGTH - 1;
            } else {
                part.append(c);
            }
        }
        return append(key, part.toString());
    }
}
