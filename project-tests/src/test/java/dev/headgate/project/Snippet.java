package dev.headgate.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/**
 * A block of code in a Markdown page. Java compiles into a class {@code Page}, which has a field {@code headgate}.
 *
 * @param given the members that the code takes for granted, from a {@code <!-- given: -->} line above it
 */
record Snippet(String place, String given, String code) {
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)(?:^<!-- given:([^\\n]*)-->\\s*)?^```(\\w+)\\R(.*?)^```");
    private static final Pattern IMPORT = Pattern.compile("import (static )?[\\w.*]+;");
    private static final String IMPORTS =
            Stream.of("""
            java.time.* java.util.* java.util.concurrent.* io.micrometer.core.instrument.* jakarta.servlet.*
            jakarta.servlet.annotation.* jakarta.servlet.http.* jakarta.ws.rs.* jakarta.ws.rs.core.* dev.headgate.*
            dev.headgate.annotations.* dev.headgate.config.* dev.headgate.decision.* dev.headgate.http.*
            dev.headgate.rule.* dev.headgate.servlet.* dev.headgate.jaxrs.* dev.headgate.time.FakeClock
            dev.headgate.http.Request dev.headgate.admin.* dev.headgate.live.Signature
            """.split("\\s+")).map(name -> "import " + name + ";").collect(Collectors.joining());

    /** The blocks of one language in a page's text. */
    static List<Snippet> in(String page, String text, String language) {
        return BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(2).equals(language))
                .map(block -> new Snippet(
                        page + ":" + text.substring(0, block.start(3)).lines().count(),
                        Objects.requireNonNullElse(block.group(1), ""),
                        block.group(3)))
                .toList();
    }

    /** Compiles the code as members of {@code Page}, and returns the errors. */
    List<String> compileAsMembers(Path folder) throws IOException {
        return compile(code, folder);
    }

    /** Compiles the code as the body of {@code Page.run()}, and returns the errors. */
    List<String> compileAsStatements(Path folder) throws IOException {
        return compile("Object run() throws Exception { if (true) { " + code + " } return null; }", folder);
    }

    private List<String> compile(String members, Path folder) throws IOException {
        String body = given + members;
        String imports = IMPORT.matcher(body).results().map(MatchResult::group).collect(Collectors.joining());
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

    @Override
    public String toString() {
        return place;
    }
}
