package dev.headgate.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.rule.LayeredRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the snippets of README.md and docs/*.md to the code. A {@code yaml} block must load as headgate.yaml; mark
 * another tool's file {@code yml}. A {@code java} block must compile as class members or as statements, with a field
 * {@code headgate} in scope. Whatever else it takes for granted goes on the line above it, as
 * {@code <!-- given: String userId; -->}.
 */
class DocsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource("yaml")
    void yamlLoads(Snippet snippet) {
        Map<String, String> environment = new HashMap<>();
        Pattern.compile("\\$\\{(\\w+)}")
                .matcher(snippet.code())
                .results()
                .forEach(v -> environment.put(v.group(1), "x"));
        ConfigFile file = ConfigFile.parse(snippet.code(), snippet.place(), environment);
        new LayeredRules().replace(LayeredRules.Layer.FILE, file.rules());
        assertThat(file).as("a snippet that only repeats defaults").isNotEqualTo(ConfigFile.empty());
    }

    @ParameterizedTest
    @MethodSource("java")
    void javaCompiles(Snippet snippet) throws IOException {
        List<String> asMembers = snippet.compileAsMembers(folder);
        if (!asMembers.isEmpty()) {
            assertThat(snippet.compileAsStatements(folder))
                    .as("as statements; as members: %s", asMembers)
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadToAFileAndItsHeading(Path page) throws IOException {
        Matcher link =
                Pattern.compile("]\\((?!https?:)([^)#\\s]*)(?:#([^)]+))?\\)").matcher(Files.readString(page));
        while (link.find()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as("the headings of %s", target).contains(link.group(2));
            }
        }
    }

    static List<Snippet> yaml() throws IOException {
        return snippets("yaml");
    }

    static List<Snippet> java() throws IOException {
        return snippets("java");
    }

    static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>();
        for (String directory : List.of("..", "../docs")) {
            try (var found = Files.newDirectoryStream(Path.of(directory), "*.md")) {
                found.forEach(pages::add);
            }
        }
        return pages;
    }

    private static List<Snippet> snippets(String language) throws IOException {
        List<Snippet> snippets = new ArrayList<>();
        for (Path page : pages()) {
            snippets.addAll(Snippet.in(page.getFileName().toString(), Files.readString(page), language));
        }
        return snippets;
    }

    /** The names that GitHub gives a page's headings. */
    private static List<String> anchors(Path page) throws IOException {
        return Files.readString(page)
                .replaceAll("(?ms)^```.*?^```", "")
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(line ->
                        line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-').toLowerCase(Locale.ROOT))
                .toList();
    }
}
