package dev.headgate.internal.engine;

import dev.headgate.annotations.By;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.KeyText;
import dev.headgate.internal.window.Digests;
import dev.headgate.internal.window.Keys;
import dev.headgate.rule.Rule;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the values of a rule's dimensions into the parts of its key. Secrets and long values become hashes here, so they are
 * never stored, sent or shown, and a key's size has a bound.
 */
final class KeyFormat {
    static final int LONGEST_PART = 64;
    private static final Pattern INVISIBLE = Pattern.compile("\\p{Cf}");
    private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}]+");

    private final boolean fold;
    private final List<String> by;
    private final boolean[] secret;

    KeyFormat(Rule rule, Map<String, String> dimensions) {
        fold = rule.fold();
        by = rule.by();
        secret = new boolean[rule.by().size()];
        for (int i = 0; i < secret.length; i++) {
            String name = rule.by().get(i);
            secret[i] = Dimensions.isSecret(name) || Dimensions.isSecret(dimensions.getOrDefault(name, ""));
        }
    }

    /** Returns the part of a key for the value of the dimension at {@code index}, or null if that is missing. */
    @Nullable
    String part(int index, @Nullable String value) {
        String part = fold && value != null ? folded(value) : value;
        if (part == null || part.isBlank()) {
            return null;
        }
        return part.length() > LONGEST_PART || (index < secret.length && secret[index]) ? Digests.hash(part) : part;
    }

    /** Returns whether a first part of usual length is its value, unchanged. */
    boolean isVerbatim() {
        return !fold && (secret.length == 0 || !secret[0]);
    }

    /** Returns the text form of each part of a key that configuration names. A wildcard stays one. */
    String[] written(String text) {
        String[] values = valuesOf(text);
        Arrays.setAll(values, i -> {
            if (values[i].equals(KeyOverrides.ANY)) {
                return values[i];
            }
            String part = Keys.text(append(null, i, values[i], (address, dimension) -> address));
            return part.equals(KeyOverrides.ANY) ? "\\002a" : part;
        });
        return values;
    }

    /** Returns the text of a {@link #written} key with a hash in place of each secret. It names the same key. */
    String concealed(String text) {
        String[] values = valuesOf(text);
        String[] parts = written(text);
        for (int i = 0; i < Math.min(values.length, secret.length); i++) {
            values[i] = secret[i] ? parts[i] : values[i];
        }
        return String.join("|", values);
    }

    /**
     * Returns the key that has this text form, whose parts may also be values as requests send them.
     *
     * @param address turns what was typed for a client's address into a part of the given dimension
     */
    Object typed(String text, BinaryOperator<String> address) {
        String[] values = valuesOf(text);
        Object key = append(null, 0, values[0], address);
        for (int i = 1; i < values.length; i++) {
            key = append(key, i, values[i], address);
        }
        return key;
    }

    String[] valuesOf(String text) {
        return KeyText.split(text, by);
    }

    private Object append(@Nullable Object head, int index, String text, BinaryOperator<String> address) {
        if (KeyText.standIn(text)) {
            return Keys.append(Keys.append(head, Keys.NONE), address.apply(text.substring(1), By.IP));
        }
        String value = KeyText.unescape(text);
        return Keys.append(head, partOrHash(index, index < by.size() ? address.apply(value, by.get(index)) : value));
    }

    private String partOrHash(int index, String value) {
        String part = Digests.isHash(value) && (fold || (index < secret.length && secret[index]))
                ? value
                : part(index, value);
        return part == null ? Keys.NONE : part;
    }

    private static String folded(String value) {
        boolean plain = true;
        for (int i = 0; plain && i < value.length(); i++) {
            plain = value.charAt(i) > ' ' && value.charAt(i) < 127;
        }
        if (plain) {
            return value.toLowerCase(Locale.ROOT);
        }
        String visible = INVISIBLE.matcher(value).replaceAll("");
        String spaced = SPACE.matcher(Normalizer.normalize(visible, Normalizer.Form.NFKC))
                .replaceAll(" ");
        return spaced.strip().toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }
}
