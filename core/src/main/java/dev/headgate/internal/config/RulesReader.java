package dev.headgate.internal.config;

import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.KeyedFields;
import dev.headgate.internal.rule.RuleSpec;
import dev.headgate.internal.syntax.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
            if (entry != null && KeyedFields.FIELDS.contains(field)) {
                spec = withEntries(spec, field, entry);
            } else if (entry != null) {
                spec = spec.with(
                        field, value(field, entry.value(), spec), entry.key().place());
            }
        }
        return spec;
    }

    private Object value(Field field, Element node, RuleSpec spec) {
        return switch (field.shape()) {
            case TEXT -> values.text(node, field.word());
            case LIST, WORDS ->
                list(field, node, spec).stream().map(Element.Scalar::text).toList();
            case MAP, MAPPINGS -> mappings(field, node, spec);
        };
    }

    /** Reads a field of overrides or exempt, in which any entry may be written {@code name: off}. */
    private RuleSpec withEntries(RuleSpec spec, Field field, Element.Member given) {
        Map<String, String> places = new HashMap<>();
        Set<String> off = new HashSet<>();
        Map<String, String> limits = new LinkedHashMap<>();
        List<String> items = new ArrayList<>();
        boolean limited = field.shape() == Field.Shape.MAP;
        Element node = given.value();
        for (Element part : !limited && node instanceof Element.Sequence list ? list.items() : List.of(node)) {
            if (!limited && !(part instanceof Element.Mapping)) {
                Element one = node instanceof Element.Scalar ? node : new Element.Sequence(part.place(), List.of(part));
                for (Element.Scalar item : list(field, one, spec)) {
                    items.add(item.text());
                    places.put(Words.trim(item.text()), item.place());
                }
                continue;
            }
            Values.entries(part, field.word(), key -> Words.trim(values.expand(key)))
                    .forEach((key, entry) -> {
                        String text = values.text(entry.value(), field.word());
                        String place = entry.key().place();
                        places.put(key, place);
                        if (Words.trim(text).equalsIgnoreCase("off")) {
                            spec.with(field, limited ? Map.of() : List.of(key), place);
                            off.add(key);
                        } else if (limited) {
                            spec.with(field, Map.of(key, text), place);
                            limits.put(key, text);
                        } else {
                            throw entry.key().problem(field.word(), "expected one value, or 'name: off' to remove one");
                        }
                    });
        }
        return spec.with(field, limited ? limits : items, given.key().place())
                .withEntries(field, new KeyedFields(places, off));
    }

    private List<Element.Scalar> list(Field field, Element node, RuleSpec spec) {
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
        return items;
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
