package dev.headgate.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.URLDecoder;
import java.util.function.BiConsumer;

/** Reads {@code application/x-www-form-urlencoded}. */
public final class FormFields {
    private FormFields() {}

    /** Tells the bytes of each name and value. Returns false if it has left out one with a broken escape. */
    public static boolean read(byte[] form, BiConsumer<byte[], byte[]> out) {
        String text = new String(form, ISO_8859_1);
        boolean sound = true;
        for (int start = 0, end; start < text.length(); start = end + 1) {
            end = ClientRequest.indexOf('&', text, start, text.length());
            int equals = ClientRequest.indexOf('=', text, start, end);
            try {
                if (equals > start) {
                    out.accept(unescape(text, start, equals), unescape(text, Math.min(equals + 1, end), end));
                }
            } catch (IllegalArgumentException broken) {
                sound = false;
            }
        }
        return sound;
    }

    private static byte[] unescape(String text, int start, int end) {
        return URLDecoder.decode(text.substring(start, end), ISO_8859_1).getBytes(ISO_8859_1);
    }
}
