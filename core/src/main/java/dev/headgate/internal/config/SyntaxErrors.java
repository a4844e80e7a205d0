package dev.headgate.internal.config;

import dev.headgate.rule.ConfigException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;

/** Words the parser's errors. Its exceptions quote the file, passwords and all, so they are never passed on. */
final class SyntaxErrors {
    private static final Pattern SECRET = Pattern.compile("(?i)password|://");

    /** The one escape on which the parser fails without a place. */
    private static final Pattern WIDE_ESCAPE = Pattern.compile("\\\\U[89a-fA-F]");

    private record Slip(Pattern sign, String advice) {
        Slip(String sign, String advice) {
            this(Pattern.compile(sign), advice);
        }
    }

    private static final List<Slip> SLIPS = List.of(
            new Slip("^ *\t", "indent with spaces, not tabs"),
            new Slip("^[^#]*[\\h&&[^ \t]]", "replace the no-break space on this line with a plain one"),
            new Slip("^```", "remove the Markdown fence around the file"),
            new Slip(
                    "^[^\\[]*+\\[[^\\]{\"']*+\\{",
                    "inside [ ], put quotes around a value with braces: [\"/users/{id}\"]"),
            new Slip("[\\[, ]\\*\\.", "put quotes around a value that starts with *"),
            new Slip("^[ -]*+[\\w-]++:\\S", "put a space after the colon"),
            new Slip("^[ -]*+[\\w-]++ *=", "write a colon and a space in place of ="),
            new Slip("(?i)^[ -]*+[\\w-]++: +(header|query|cookie|path): ", "write no space after the source's colon"));

    private SyntaxErrors() {}

    static ConfigException explain(RuntimeException error, String text, String name) {
        Matcher escape = WIDE_ESCAPE.matcher(text);
        if (error instanceof NumberFormatException && escape.find()) {
            return invalid(name, lineIndex(text, escape.start()), "a \\U escape names no character");
        }
        if (error instanceof ReaderException unprintable) {
            int at = Math.max(0, text.indexOf(unprintable.getCodePoint()));
            return new ConfigException(
                    "%s: holds the character U+%04X, which YAML forbids; save the file as plain UTF-8 text"
                            .formatted(YamlTree.place(name, lineIndex(text, at) + 1L), unprintable.getCodePoint()));
        }
        if (!(error instanceof MarkedYamlEngineException marked)) {
            return new ConfigException(name + ": is not valid YAML");
        }
        int line = marked.getProblemMark().map(Mark::getLine).orElse(0);
        int from = marked.getContextMark().map(Mark::getLine).orElse(line);
        // The parser often notices a slip only on the next line that is not blank or a comment.
        List<String> lines = text.lines().toList();
        int previous = Math.min(line, lines.size()) - 1;
        while (previous > 0 && lines.get(previous).matches(" *(#.*)?")) {
            previous--;
        }
        List<Integer> suspects = Stream.of(line, from, previous)
                .filter(index -> index >= 0 && index < lines.size())
                .toList();
        for (int suspect : suspects) {
            for (Slip slip : SLIPS) {
                if (slip.sign().matcher(lines.get(suspect)).find()) {
                    return invalid(name, suspect, slip.advice());
                }
            }
        }
        if (line < lines.size() && SECRET.matcher(lines.get(line)).find()) {
            return invalid(name, line, "check the indentation, and put single quotes around the value");
        }
        String context = from == line || marked.getContext() == null
                ? ""
                : ", " + marked.getContext() + " from line " + (from + 1);
        return invalid(
                name, line, marked.getProblem().replaceAll("[\\p{Cc}\\v]", " ").strip() + context);
    }

    private static int lineIndex(String text, int offset) {
        return (int) text.substring(0, offset + 1).lines().count() - 1;
    }

    private static ConfigException invalid(String name, int lineIndex, String cause) {
        return new ConfigException(YamlTree.place(name, lineIndex + 1L) + ": is not valid YAML: " + cause);
    }
}
