package dev.headgate.internal.config;

import dev.headgate.internal.rule.Field;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Takes text, lists and fields out of {@link Element}s. A value of the wrong shape is never quoted: it may be secret. */
final class Values {
    private final UnaryOperator<String> expander;

    Values(Map<String, String> environment) {
        this(text -> Variables.expand(text, environment));
    }

    Values(UnaryOperator<String> expander) {
        this.expander = expander;
    }

    static boolean isEmpty(Element node) {
        return node instanceof Element.Scalar scalar && scalar.text().isEmpty();
    }

    /** The entries by the known spelling of their keys. */
    static Map<String, Element.Member> fields(Element node, String field, Collection<String> known) {
        return entries(node, field, key -> {
            int colon = key.indexOf(':');
            if (colon >= 0) {
                throw new ConfigException("put a space after the colon of " + Words.quote(key.substring(0, colon)));
            }
            return Words.oneOf(key, known, "field");
        });
    }

    /** The entries by their keys as the reader gives them; a key may stand only once. */
    static Map<String, Element.Member> entries(Element node, String field, UnaryOperator<String> keyReader) {
        Map<String, Element.Member> entries = new LinkedHashMap<>();
        if (isEmpty(node)) {
            return entries;
        }
        if (!(node instanceof Element.Mapping mapping)) {
            throw node.problem(field, "expected lines of 'name: value', but found " + shape(node));
        }
        for (Element.Member entry : mapping.entries()) {
            String key = entry.key()
                    .placed(() -> Checks.field(
                            field, () -> keyReader.apply(entry.key().text())));
            Element.Member earlier = entries.putIfAbsent(key, entry);
            if (earlier != null && !entry.merged()) {
                String what = field.equals(Field.KEY_LIMITS.word())
                        ? "this key"
                        : Words.quote(entry.key().text());
                throw entry.key()
                        .problem(
                                field,
                                what + " is given twice, first at "
                                        + earlier.key().place());
            }
        }
        return entries;
    }

    String expand(String text) {
        return expander.apply(text);
    }

    /** One value, which may be empty. */
    String optionalText(Element node, String field) {
        if (!(node instanceof Element.Scalar scalar)) {
            throw node.problem(field, "expected one value, but found " + shape(node));
        }
        return node.placed(() -> Checks.field(field, () -> expand(scalar.text())));
    }

    String text(Element node, String field) {
        String text = optionalText(node, field);
        if (Words.trim(text).isEmpty()) {
            throw node.problem(field, "has no value");
        }
        return text;
    }

    /**
     * A list, or one value in place of a list.
     *
     * @param commas whether the items cannot hold commas, so that {@code a, b} is two of them
     */
    List<Element.Scalar> list(Element node, String field, boolean commas) {
        List<Element.Scalar> items = new ArrayList<>();
        for (Element item : node instanceof Element.Sequence sequence ? sequence.items() : List.of(node)) {
            String text = optionalText(item, field);
            Arrays.stream(commas ? text.split(",", -1) : new String[] {text})
                    .filter(part -> !Words.trim(part).isEmpty())
                    .forEach(part -> items.add(new Element.Scalar(item.place(), part)));
        }
        return items;
    }

    private static String shape(Element node) {
        return node instanceof Element.Scalar
                ? "one value"
                : node instanceof Element.Sequence ? "a list" : "'name: value'";
    }
}
