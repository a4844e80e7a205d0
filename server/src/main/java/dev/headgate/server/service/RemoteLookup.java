package dev.headgate.server.service;

import dev.headgate.Headgate;
import dev.headgate.rule.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a function of the key where there is no application code: it asks a service of the operator's. The key is the
 * body, so that it can choose no path and stays out of access logs.
 */
public final class RemoteLookup implements Function<String, @Nullable Long> {
    private static final int TIMEOUT_MILLIS = 5_000;
    private static final int LONGEST_ANSWER = 32;

    private final URI url;
    private final @Nullable String token;

    /** Makes each name one that {@code limitFrom} and {@code anchor} can use. */
    public static void register(Headgate.Builder builder, Map<String, URI> urls, @Nullable String token) {
        urls.forEach((name, url) -> {
            var lookup = new RemoteLookup(name, url, token);
            builder.limitFrom(name, lookup).anchor(name, lookup);
        });
    }

    private RemoteLookup(String name, URI url, @Nullable String token) {
        if (url.getHost() == null
                || url.getUserInfo() != null
                || !String.valueOf(url.getScheme()).matches("https?")) {
            throw new ConfigException(
                    "--lookup " + name + ": needs an http or https URL with a host, and without a password");
        }
        this.url = url;
        this.token = token;
    }

    /** Only 204 says that a key has no number. A 404 may come of a wrong URL, and must not put everyone on the default. */
    @Override
    public @Nullable Long apply(String key) {
        try {
            var connection = (HttpURLConnection) url.toURL().openConnection();
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            connection.setDoOutput(true);
            connection.setRequestProperty("Content-Type", "text/plain; charset=utf-8");
            if (token != null) {
                connection.setRequestProperty("Authorization", "Bearer " + token);
            }
            try (OutputStream body = connection.getOutputStream()) {
                body.write(key.getBytes(StandardCharsets.UTF_8));
            }
            int status = connection.getResponseCode();
            if (status != HttpURLConnection.HTTP_OK && status != HttpURLConnection.HTTP_NO_CONTENT) {
                connection.disconnect();
                throw new IOException("expected 200 or 204, but got " + status);
            }
            try (InputStream body = connection.getInputStream()) {
                String answer = new String(body.readNBytes(LONGEST_ANSWER), StandardCharsets.US_ASCII).strip();
                return status == HttpURLConnection.HTTP_OK ? Long.valueOf(answer) : null;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(url.getHost() + url.getRawPath() + ": " + e.getMessage(), e);
        }
    }
}
