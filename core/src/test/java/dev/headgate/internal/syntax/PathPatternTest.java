package dev.headgate.internal.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.internal.syntax.PathPattern.Segment;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathPatternTest {
    @Test
    void eachKindOfPatternIsTakenApart() {
        var users = new Segment(Glob.of("users"), null);
        assertThat(PathPattern.parse("/users/{id}/*"))
                .isEqualTo(new PathPattern(List.of(users, new Segment(Glob.of("*"), "id")), true, null));
        assertThat(PathPattern.parse(" /users/ ")).isEqualTo(new PathPattern(List.of(users), false, null));
        assertThat(PathPattern.parse("/*")).isEqualTo(new PathPattern(List.of(), true, null));
        assertThat(PathPattern.parse("/")).isEqualTo(new PathPattern(List.of(), false, null));
        assertThat(PathPattern.parse("*.pdf")).isEqualTo(new PathPattern(List.of(), true, "pdf"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            api/*           | must start with /
            /api/**/x       | ** only at its end
            /users/{id      | one template
            /users/{id:.+}  | one template
            /{name}.{type}  | one template
            /users/:id      | a colon literally
            /{a}/{a}        | twice
            /a//b           | empty segment
            /a/../b         | .. segment
            /search?q=1     | only a path
            /caf%C3%A9      | decoded path
            /a, /b          | several paths
            """)
    void aPatternThatWouldNeverMatchIsRefused(String text, String cause) {
        assertThatThrownBy(() -> PathPattern.parse(text))
                .isInstanceOf(SyntaxException.class)
                .hasMessageContaining(cause);
    }

    @Property(seed = "3", tries = 5000)
    void anyTextIsAPatternThatReadsBackOrARefusal(@ForAll("noise") String text) {
        PathPattern pattern;
        try {
            pattern = PathPattern.parse(text);
        } catch (SyntaxException refusal) {
            assertThat(refusal.getMessage()).hasLineCount(1);
            return;
        }
        assertThat(PathPattern.parse(pattern.toString())).isEqualTo(pattern);
        assertThat(pattern.segments())
                .allSatisfy(s -> assertThat(s.text().toString()).isNotBlank().doesNotContain("/", "**", "{"));
    }

    @Provide
    Arbitrary<String> noise() {
        return Fuzz.joined(Arbitraries.of(
                "/", "/a", "/b", "/{id}", "/*", "*", "*.", ".", "{", "}", "x", " ", "%", "2F", ",", "é"));
    }
}
