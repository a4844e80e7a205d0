package dev.headgate.internal.config;

import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.RuleSpec;
import dev.headgate.internal.syntax.Words;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads the list under {@code rules}. */
final class RulesReader {

    private static final List<String> WORDS = wordsAfter("");
    private static final Map<String, List<String>> NESTED =
            WORDS.stream().collect(Collectors.toMap(word -> word, word -> wordsAfter(word + ".")));

    private final Values values;

    RulesReader(Values values) {
        this.values = values;
    }

    List<RuleSpec> rules(Element node) {
        if (Values.isEmpty(node)) {
            return List.of();
        }
        if (!(node instanceof Element.Sequence list)) {
            throw node.problem("rules", "expected a list; start each rule with '- '");
        }
        return list.items().stream()
                .filter(item -> !Values.isEmpty(item))
                .map(this::rule)
                .toList();
    }

    private RuleSpec rule(Element node) {
        Map<String, Element.Member> given = new LinkedHashMap<>();
        Values.fields(node, "rules", WORDS).forEach((word, entry) -> {
            List<String> nested = NESTED.getOrDefault(word, List.of());
            if (nested.isEmpty()) {
                given.put(word, entry);
            } else if (entry.value() instanceof Element.Mapping || Values.isEmpty(entry.value())) {
                Values.fields(entry.value(), word, nested).forEach((inner, it) -> given.put(word + "." + inner, it));
            } else {
                throw entry.key().problem(word, "expected '" + String.join(":' or '", nested) + ":' under it");
            }
        });
        // In the order of Field, the name comes first, so that errors in the others can mention it.
        RuleSpec spec = RuleSpec.at(node.place());
        for (Field field : Field.values()) {
            Element.Member entry = given.get(field.word());
            if (entry != null) {
                spec = spec.with(
                        field, value(field, entry.value(), spec), entry.key().place());
            }
        }
        return spec;
    }

    private Object value(Field field, Element node, RuleSpec spec) {
        return switch (field.shape()) {
            case TEXT -> values.text(node, field.word());
            case LIST, WORDS -> list(field, node, spec);
            case MAP -> limits(field, node);
            case MAPPINGS -> mappings(field, node, spec);
        };
    }

    private List<String> list(Field field, Element node, RuleSpec spec) {
        Element list = field == Field.BY && node instanceof Element.Sequence by
                ? new Element.Sequence(
                        by.place(),
                        by.items().stream().map(RulesReader::withoutStraySpace).toList())
                : node;
        List<Element.Scalar> items = values.list(list, field.word(), field.shape() == Field.Shape.WORDS);
        if (field == Field.EXEMPT_KEYS
                && node instanceof Element.Scalar one
                && !items.isEmpty()
                && items.get(0).text().contains(",")) {
            throw one.problem(
                    field.word(), "a comma here is ambiguous; write [a, b] for two keys, or [\"a, b\"] for one");
        }
        // Each item is tried alone first, so that an error names its own line.
        items.forEach(item -> spec.with(field, List.of(item.text()), item.place()));
        return items.stream().map(Element.Scalar::text).toList();
    }

    /** To YAML, {@code [header: X-Device]} holds a mapping. It can only mean {@code header:X-Device}. */
    private static Element withoutStraySpace(Element node) {
        if (node instanceof Element.Mapping pair
                && pair.entries().size() == 1
                && pair.entries().get(0).value() instanceof Element.Scalar name) {
            return new Element.Scalar(pair.place(), pair.entries().get(0).key().text() + ":" + name.text());
        }
        return node;
    }

    private Object mappings(Field field, Element node, RuleSpec spec) {
        for (Element item : node instanceof Element.Sequence list ? list.items() : List.of(node)) {
            // Each member is tried alone first, so that an error names its own line.
            for (Element.Member member :
                    item instanceof Element.Mapping mapping ? mapping.entries() : List.<Element.Member>of()) {
                spec.with(
                        field,
                        Map.of(member.key().text(), plain(field, member.value())),
                        member.key().place());
            }
        }
        return plain(field, node);
    }

    private Object plain(Field field, Element node) {
        if (node instanceof Element.Sequence list) {
            return list.items().stream().map(item -> plain(field, item)).toList();
        }
        if (node instanceof Element.Scalar) {
            return values.optionalText(node, field.word());
        }
        Map<String, Object> members = new LinkedHashMap<>();
        Values.entries(node, field.word(), Words::trim)
                .forEach((key, member) -> members.put(key, plain(field, member.value())));
        return members;
    }

    private Map<String, String> limits(Field field, Element node) {
        Map<String, String> limits = new LinkedHashMap<>();
        Values.entries(node, field.word(), key -> Words.trim(values.expand(key)))
                .forEach((key, entry) -> limits.put(key, values.text(entry.value(), field.word())));
        return limits;
    }

    /** The next word of each field whose dotted spelling starts with the prefix. */
    private static List<String> wordsAfter(String prefix) {
        return Arrays.stream(Field.values())
                .map(Field::word)
                .filter(word -> word.startsWith(prefix))
                .map(word -> word.substring(prefix.length()).split("\\.", -1)[0])
                .distinct()
                .toList();
    }
}
