package dev.headgate.redis;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** What docs/redis.md tells its reader to type. */
final class RedisPage {
    private RedisPage() {}

    /** The code block below a comment with this name. */
    static String file(String name) {
        return find("(?s)<!-- file: " + Pattern.quote(name) + " -->\\R```\\w+\\R(.*?)\\R```");
    }

    /** The code in the second cell of the row that starts so. */
    static String cell(String row) {
        return find("\\| " + Pattern.quote(row) + "[^|]*\\| `(.*)`").replace("\\|", "|");
    }

    private static String find(String regex) {
        try {
            return Pattern.compile(regex)
                    .matcher(Files.readString(Path.of("..", "docs", "redis.md")))
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
