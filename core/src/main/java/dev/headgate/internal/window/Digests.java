package dev.headgate.internal.window;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Pattern;

/** Short digests of text. They name keys in Redis, so they are part of the stored format. */
public final class Digests {
    /** Making one costs as much as using it. It is a class of the JDK, so a thread that keeps it keeps no application. */
    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(Digests::sha256);

    private static final int HASH_BYTES = 15;
    private static final Pattern HASH = Pattern.compile("#[\\w-]{" + HASH_BYTES / 3 * 4 + "}");

    private Digests() {}

    /** Returns what stands for a secret or a long value, in keys and in rules. */
    public static String hash(String value) {
        return '#' + of(value, HASH_BYTES);
    }

    public static boolean isHash(String text) {
        return HASH.matcher(text).matches();
    }

    /** Returns the first bytes of the text's SHA-256, in the URL-safe form of Base64. */
    public static String of(String text, int bytes) {
        byte[] hash = SHA_256.get().digest(text.getBytes(StandardCharsets.UTF_8));
        return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(hash, bytes));
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }
}
