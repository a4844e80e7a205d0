package dev.headgate.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RateLimitProcessorTest {
    @TempDir
    Path folder;

    @Test
    void validAnnotationsCompileInSilence() throws IOException {
        assertThat(compile("""
                @RateLimit(name = "tenant", limit = 1000, per = "1s", by = By.TENANT)
                class Orders {
                    @RateLimit(limit = 10, per = "1 minute", by = By.USER, onFailure = OnFailure.DENY,
                            overrides = @RateLimit.For(plan = "pro", limit = 100),
                            exempt = @RateLimit.Exempt(ranges = "10.0.0.0/8"))
                    @RateLimit(limit = 2, algorithm = Algorithm.CONCURRENCY)
                    public void list() {}
                    @RateLimit(limit = 5, algorithm = Algorithm.CONCURRENCY)
                    public void list(int page) {}
                    @RateLimit(name = "from-the-file")
                    public void export() {}
                    @RateLimit(algorithm = Algorithm.ADAPTIVE, queue = "2s", fairBy = By.TENANT,
                            priority = @RateLimit.Priorities(low = @RateLimit.When(authenticated = false)))
                    public void search() {}
                    @RateLimit(name = "from-the-file", priorityClass = Priority.CRITICAL)
                    public void pay() {}
                }
                """)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            limit = -1, per = "1m"                           | limit: must be between 0 and
            limit = 1, per = "soon"                          | per: 'soon' is not a duration
            limit = 1                                        | per: is missing
            limit = 1, calendar = CalendarUnit.DAY, zone = "Mars/Gale" | zone: unknown zone
            limit = 1, per = "1m", burst = 5                 | burst: needs the algorithm token-bucket
            algorithm = Algorithm.ADAPTIVE, ban = "1m"       | ban: does not apply to adaptive
            algorithm = Algorithm.ADAPTIVE, fairBy = "heder:X" | did you mean 'header:'?
            name = "r", priorityClass = {Priority.LOW, Priority.CRITICAL} | priorityClass takes one value
            algorithm = Algorithm.ADAPTIVE, priority = @RateLimit.Priorities(low = @RateLimit.When(ranges = "10/8")) | '10/8' is not an address
            limit = 1, per = "1m", by = "heder:X"            | did you mean 'header:'?
            limit = 1, per = "1m", exempt = @RateLimit.Exempt(ranges = "10/8") | '10/8' is not an address
            """)
    void aBadAnnotationIsAnErrorOnItsLine(String elements, String cause) throws IOException {
        assertThat(compile("class Orders {\n@RateLimit(" + elements + ")\npublic void list() {} }"))
                .singleElement()
                .asString()
                .startsWith("ERROR 2: @RateLimit on Orders.list()")
                .contains(cause);
    }

    @Test
    void eachOfRepeatedAnnotationsIsReported() throws IOException {
        assertThat(compile("""
                @RateLimit(limit = -1, per = "1m")
                @RateLimit(limit = 1, per = "1m")
                @RateLimit(limit = 1, per = "soon")
                class Orders {}
                """))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("ERROR").contains("limit: must be"),
                        second -> assertThat(second).startsWith("ERROR").contains("'soon'"));
    }

    @Test
    void disagreementIsAnErrorInOneClassAndAWarningAcrossClasses() throws IOException {
        assertThat(compile("""
                @RateLimit(name = "shared", limit = 1, per = "1m") class Orders {
                    @RateLimit(name = "shared", limit = 2, per = "1m") public void list() {} }
                @RateLimit(name = "shared", limit = 3, per = "1m") class Users {}
                """))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("ERROR 2").contains("is 2 here, but 1"),
                        second -> assertThat(second).startsWith("WARNING 3").contains("is 3 here, but 1"));
    }

    @Test
    void anAnnotationThatNoRequestReachesIsAnError() throws IOException {
        assertThat(compile("""
                class Orders { @RateLimit(limit = 1, per = "1m") private void list() {} }
                @RateLimit(limit = 1, per = "1m") @interface Strict {}
                """))
                .hasSize(2)
                .allSatisfy(message -> assertThat(message).contains("ERROR", "would do nothing"));
    }

    @Test
    void anUnknownConstantIsLeftToTheCompiler() throws IOException {
        assertThat(compile("""
                @RateLimit(limit = Limits.MOST, per = "1m") class A {}
                @RateLimit(limit = 1, per = Limits.PER) class B {}
                @RateLimit(limit = 1, per = "1m", by = By.NOBODY) @RateLimit(limit = 1, per = "1s") class C {}
                @RateLimit(limit = 1, per = "1m", mode = Mode.LOUD) class D {}
                """)).isNotEmpty().noneMatch(message -> message.contains("@RateLimit on"));
    }

    /** Compiles with the processor found as a user's build finds it: by its service file. */
    private List<String> compile(String source) throws IOException {
        Path file = Files.writeString(folder.resolve("Orders.java"), "import dev.headgate.annotations.*; " + source);
        var compiler = ToolProvider.getSystemJavaCompiler();
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        String path = System.getProperty("java.class.path");
        try (var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            List<String> options = List.of("-d", folder.toString(), "-cp", path, "-processorpath", path);
            compiler.getTask(null, files, diagnostics, options, null, files.getJavaFileObjects(file))
                    .call();
        }
        return diagnostics.getDiagnostics().stream()
                .map(found -> found.getKind() + " " + found.getLineNumber() + ": " + found.getMessage(Locale.ROOT))
                .toList();
    }
}
