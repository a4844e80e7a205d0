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
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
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
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)(?:^<!-- given:([^\\n]*)-->\\s*)?^```(\\w+)\\R(.*?)^```");
    private static final Pattern IMPORT = Pattern.compile("import (static )?[\\w.*]+;");
    private static final String IMPORTS =
            Stream.of("""
            java.time.* java.util.* java.util.concurrent.* io.micrometer.core.instrument.* jakarta.servlet.*
            jakarta.servlet.annotation.* jakarta.servlet.http.* jakarta.ws.rs.* jakarta.ws.rs.core.* dev.headgate.*
            dev.headgate.annotations.* dev.headgate.config.* dev.headgate.decision.* dev.headgate.http.*
            dev.headgate.rule.* dev.headgate.servlet.* dev.headgate.jaxrs.* dev.headgate.time.FakeClock
            dev.headgate.http.Request dev.headgate.admin.*
            """.split("\\s+")).map(name -> "import " + name + ";").collect(Collectors.joining());

    record Snippet(String place, String given, String code) {
        @Override
        public String toString() {
            return place;
        }
    }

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
        List<String> asMembers = errors(snippet, "%s");
        if (!asMembers.isEmpty()) {
            assertThat(errors(snippet, "Object run() throws Exception { if (true) { %s } return null; }"))
                    .as("as statements; as members: %s", asMembers)
                    .isEmpty();
        }
    }

    private List<String> errors(Snippet snippet, String frame) throws IOException {
        String body = snippet.given() + frame.formatted(snippet.code());
        String imports =
                IMPORT.matcher(body).results().map(found -> found.group()).collect(Collectors.joining());
        String source = IMPORTS + imports + "class Page { Headgate headgate; "
                + IMPORT.matcher(body).replaceAll("") + "}";
        Path file = Files.writeString(folder.resolve("Page.java"), source);
        var compiler = ToolProvider.getSystemJavaCompiler();
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        try (var files = compiler.getStandardFileManager(null, null, null)) {
            List<String> options = List.of("-proc:none", "-encoding", "UTF-8", "-d", folder.toString());
            compiler.getTask(null, files, diagnostics, options, null, files.getJavaFileObjects(file))
                    .call();
        }
        return diagnostics.getDiagnostics().stream()
                .filter(found -> found.getKind() == Diagnostic.Kind.ERROR)
                .map(found -> "line " + found.getLineNumber() + ": " + found.getMessage(Locale.ROOT))
                .toList();
    }

    static List<Snippet> yaml() throws IOException {
        return snippets("yaml");
    }

    static List<Snippet> java() throws IOException {
        return snippets("java");
    }

    private static List<Snippet> snippets(String language) throws IOException {
        List<Snippet> snippets = new ArrayList<>();
        for (String directory : List.of("..", "../docs")) {
            try (var pages = Files.newDirectoryStream(Path.of(directory), "*.md")) {
                for (Path page : pages) {
                    String text = Files.readString(page);
                    for (Matcher block = BLOCK.matcher(text); block.find(); ) {
                        if (block.group(2).equals(language)) {
                            long line =
                                    text.substring(0, block.start(3)).lines().count();
                            String given = Objects.requireNonNullElse(block.group(1), "");
                            snippets.add(new Snippet(page.getFileName() + ":" + line, given, block.group(3)));
                        }
                    }
                }
            }
        }
        return snippets;
    }
}
