package dev.headgate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Pattern;

/** A text to send, and its media type. */
record Asset(String type, String text) {
    /** One flat directory, so no spelling of a path leads out of it. */
    private static final Pattern DASHBOARD_FILE = Pattern.compile("/[a-z-]+\\.(js|css|svg)");

    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html",
            "js", "text/javascript",
            "css", "text/css",
            "svg", "image/svg+xml",
            "yaml", "application/yaml");

    static Asset ofDashboard(String path) {
        if (!path.equals("/") && !DASHBOARD_FILE.matcher(path).matches()) {
            throw notFound();
        }
        return load("dashboard" + (path.equals("/") ? "/index.html" : path));
    }

    static Asset load(String name) {
        String type = TYPES.get(name.substring(name.lastIndexOf('.') + 1));
        try (InputStream file = Asset.class.getResourceAsStream(name)) {
            if (file == null || type == null) {
                throw notFound();
            }
            return new Asset(type, new String(file.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Problem notFound() {
        return new Problem(404, "There is no such page");
    }
}
