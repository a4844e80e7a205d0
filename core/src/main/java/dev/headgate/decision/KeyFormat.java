package dev.headgate.decision;

import dev.headgate.rule.Rule;
import dev.headgate.window.Keys;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the values of a rule's dimensions into its key. Secrets and long values become hashes here, so they are
 * never stored, sent or shown, and a key's size has a bound.
 */
final class KeyFormat {
    static final int LONGEST_PART = 64;
    private static final int HASH_BYTES = 15;
    private static final Pattern SECRET = Pattern.compile(
            "api-key|cookie:.*|(header|query):.*(auth|key|token|secret|session|password|cookie).*",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}]+");

    private final boolean fold;
    private final boolean[] secret;

    KeyFormat(Rule rule, Map<String, String> dimensions) {
        fold = rule.fold();
        secret = new boolean[rule.by().size()];
        for (int i = 0; i < secret.length; i++) {
            String name = rule.by().get(i);
            secret[i] = SECRET.matcher(name).matches()
                    || SECRET.matcher(dimensions.getOrDefault(name, "")).matches();
        }
    }

    /** Returns the part of a key for the value of the dimension at {@code index}, or null if that is missing. */
    @Nullable
    String part(int index, @Nullable String value) {
        String part = fold && value != null ? folded(value) : value;
        if (part == null || part.isEmpty()) {
            return null;
        }
        return part.length() > LONGEST_PART || (index < secret.length && secret[index]) ? hashed(part) : part;
    }

    /** Returns the key that configuration names, with the parts of a composite key joined by {@code |}. */
    Object written(String text) {
        String[] values = secret.length > 1 ? text.split("\\|", secret.length) : new String[] {text};
        Object key = null;
        for (int i = 0; i < values.length; i++) {
            String part = part(i, values[i]);
            key = Keys.append(key, part == null ? Keys.NONE : part);
        }
        return key == null ? Keys.NONE : key;
    }

    private static String folded(String value) {
        boolean plain = true;
        for (int i = 0; plain && i < value.length(); i++) {
            plain = value.charAt(i) > ' ' && value.charAt(i) < 127;
        }
        if (plain) {
            return value.toLowerCase(Locale.ROOT);
        }
        String spaced =
                SPACE.matcher(Normalizer.normalize(value, Normalizer.Form.NFKC)).replaceAll(" ");
        return spaced.strip().toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }

    private static String hashed(String value) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(value.getBytes(StandardCharsets.UTF_8));
            return '#' + Base64.getUrlEncoder().encodeToString(Arrays.copyOf(hash, HASH_BYTES));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }
}
