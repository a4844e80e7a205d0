package dev.headgate.internal.syntax;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A parsed entry of a rule's {@code paths}: {@code /login}, {@code /login.*}, {@code /v{n}/users/{id}},
 * {@code /api/*} or {@code *.pdf}.
 * A trailing slash makes no difference, and {@code /} is the root alone.
 *
 * @param segments what the path's leading segments must be
 * @param prefix whether any number of further segments, also none, may follow
 * @param extension for {@code *.pdf}, "pdf"; such a pattern is a prefix with no segments
 */
public record PathPattern(
        List<Segment> segments, boolean prefix, @Nullable String extension) {
    private static final int LONGEST = 1000;
    private static final Pattern VARIABLE = Pattern.compile("([^{}*]*)\\{ *([A-Za-z_][\\w.-]*) *}([^{}*]*)");
    private static final Pattern EXTENSION = Pattern.compile("(?:/?\\*\\*/)?\\*\\.([^/*{}.]+)");
    private static final Pattern NOT_IN_A_PATH = Pattern.compile("[?#;\\\\\\p{Cc}\\p{Cf}]");
    private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");
    private static final Pattern RUN_TOGETHER = Pattern.compile("[,\\h]/");

    /**
     * One step of a path.
     *
     * @param text what the decoded segment must be, with a wildcard in place of a variable
     * @param variable the name of that variable, which is never empty
     */
    public record Segment(Glob text, @Nullable String variable) {
        public boolean matches(String sent) {
            return text.matches(sent)
                    && (variable == null
                            || sent.length()
                                    > text.prefix().length() + text.suffix().length());
        }

        public boolean matchesAll() {
            return text.pieces().size() == 2
                    && text.prefix().isEmpty()
                    && text.suffix().isEmpty();
        }

        /** The variable's value in a segment that matches. */
        public String valueIn(String sent) {
            return sent.substring(
                    text.prefix().length(), sent.length() - text.suffix().length());
        }

        @Override
        public String toString() {
            return variable == null ? text.toString() : text.prefix() + "{" + variable + "}" + text.suffix();
        }
    }

    public PathPattern {
        segments = List.copyOf(segments);
    }

    /** Parses a pattern, or throws a {@link SyntaxException} that says what is wrong with it. */
    public static PathPattern parse(String typed) {
        String text = Words.trim(typed);
        refuse(text.length() > LONGEST, text, "is longer than " + LONGEST + " characters");
        refuse(
                NOT_IN_A_PATH.matcher(text).find(),
                text,
                "may hold only a path, without ? # ; \\ or control characters");
        refuse(ESCAPE.matcher(text).find(), text, "is matched against the decoded path; write it without %-escapes");
        refuse(RUN_TOGETHER.matcher(text).find(), text, "looks like several paths; write a list, such as [/a, /b]");
        Matcher extension = EXTENSION.matcher(text);
        if (extension.matches()) {
            return new PathPattern(List.of(), true, extension.group(1));
        }
        refuse(!text.startsWith("/"), text, "must start with / or be one extension, such as *.pdf");
        refuse(text.contains("//"), text, "has an empty segment");
        String leading = text.replaceFirst("/\\*\\*?/?$", "");
        List<Segment> segments = new ArrayList<>();
        Set<String> variables = new HashSet<>();
        for (String part : leading.split("/", -1)) {
            if (!part.isEmpty()) {
                Segment segment = segment(part, text);
                refuse(
                        segment.variable != null && !variables.add(segment.variable),
                        text,
                        "uses {" + segment.variable + "} twice");
                segments.add(segment);
            }
        }
        return new PathPattern(segments, !leading.equals(text), null);
    }

    /** Which segment has the template {@code {name}}; -1 if none does. */
    public int positionOf(String name) {
        return segments.stream().map(Segment::variable).toList().indexOf(name);
    }

    /** The pattern in its usual spelling. */
    @Override
    public String toString() {
        if (extension != null) {
            return "*." + extension;
        }
        var text = new StringBuilder();
        segments.forEach(s -> text.append('/').append(s));
        return prefix ? text + "/*" : text.isEmpty() ? "/" : text.toString();
    }

    private static Segment segment(String part, String text) {
        Matcher variable = VARIABLE.matcher(part);
        if (variable.matches()) {
            return new Segment(new Glob(List.of(variable.group(1), variable.group(3))), variable.group(2));
        }
        refuse(part.contains("**"), text, "may have ** only at its end, as /**; for any one segment write *");
        refuse(
                part.contains("{") || part.contains("}"),
                text,
                "may have one template in a segment, written {name}, and no * beside it");
        refuse(part.startsWith(":"), text, "would match a colon literally; for a template write {name}");
        refuse(part.equals(".") || part.equals(".."), text, "has a . or .. segment");
        refuse(!part.equals(Words.trim(part)), text, "has space around a segment");
        return new Segment(Glob.of(part), null);
    }

    private static void refuse(boolean wrong, String text, String cause) {
        if (wrong) {
            throw new SyntaxException("the pattern " + Words.quote(text) + " " + cause);
        }
    }
}
