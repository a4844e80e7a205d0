package dev.headgate.testbed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The configurations of docs/recipes.md, for a module's tests to run. */
public final class Recipes {
    private Recipes() {}

    /** Joins the files under these headings into one. */
    public static String yaml(String... headings) {
        StringBuilder settings = new StringBuilder();
        StringBuilder rules = new StringBuilder("rules:\n");
        for (String heading : headings) {
            Matcher block = Pattern.compile(
                            "(?ms)^## " + Pattern.quote(heading) + "$.*?^```yaml\n(.*?)^rules:\n(.*?)^```")
                    .matcher(page());
            if (!block.find()) {
                throw new IllegalArgumentException("There is no recipe " + heading);
            }
            settings.append(block.group(1));
            rules.append(block.group(2));
        }
        return settings.append(rules).toString();
    }

    private static String page() {
        try {
            return Files.readString(Path.of("../docs/recipes.md"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
