package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files that the manual gives, each in the code block below a comment with its name. */
public final class Manual {
    private Manual() {}

    public static String file(String name) {
        return file("gateways.md", name);
    }

    public static String file(String page, String name) {
        try {
            Matcher block = Pattern.compile("(?s)<!-- file: " + Pattern.quote(name) + " -->\\R```\\w+\\R(.*?)```")
                    .matcher(Files.readString(Path.of("..", "docs", page)));
            assertThat(block.find()).as("the manual has %s", name).isTrue();
            return block.group(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
