package dev.headgate.internal.config;

import dev.headgate.config.Property;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds {@link Element}s from flat properties, so that they are read and checked as a file is. */
final class PropertyTree {
    private static final Pattern PART = Pattern.compile("\\[(\\d{1,9})]|\\[([^]]*)]|([^.\\[]+)");
    /** A key or a plan is the user's own text: its dots, digits and letter case mean nothing here. */
    private static final Pattern OVERRIDE =
            Pattern.compile("(?i)(.*?\\.overrides\\.(?:keys|plans))(?:\\.?\\[(.+)]|\\.(.+))");

    private enum PartKind {
        INDEX,
        WORD,
        TEXT,
        END
    }

    private record NamePart(PartKind kind, String text) {
        boolean matches(NamePart other) {
            return kind == PartKind.WORD ? Words.same(text, other.text) : text.equals(other.text);
        }
    }

    private record Assignment(int source, List<NamePart> parts, Property property) {}

    private PropertyTree() {}

    static Element of(List<List<Property>> sources) {
        List<Assignment> leaves = new ArrayList<>();
        for (int source = 0; source < sources.size(); source++) {
            for (Property property : sources.get(source)) {
                leaves.add(new Assignment(source, parts(property), property));
            }
        }
        return leaves.isEmpty() ? new Element.Scalar("", "") : node(leaves, 0);
    }

    private static List<NamePart> parts(Property property) {
        Matcher override = OVERRIDE.matcher(property.name());
        boolean endsInText = override.matches();
        List<NamePart> parts = new ArrayList<>();
        for (Matcher part = PART.matcher(endsInText ? override.group(1) : property.name()); part.find(); ) {
            parts.add(
                    part.group(1) != null
                            ? new NamePart(PartKind.INDEX, part.group(1))
                            : new NamePart(PartKind.WORD, part.group(part.group(2) != null ? 2 : 3)));
        }
        if (endsInText) {
            parts.add(new NamePart(PartKind.TEXT, override.group(override.group(2) != null ? 2 : 3)));
        }
        if (parts.size() > YamlTree.DEEPEST) {
            throw new ConfigException(property.place() + ": is nested more than " + YamlTree.DEEPEST + " deep");
        }
        parts.add(new NamePart(PartKind.END, ""));
        return parts;
    }

    /** The first source decides the shape. Later ones add to a mapping, but never to a value or a list. */
    private static Element node(List<Assignment> leaves, int depth) {
        Assignment first = leaves.get(0);
        String place = first.property().place();
        PartKind kind = first.parts().get(depth).kind();
        List<Assignment> kept = new ArrayList<>();
        for (Assignment leaf : leaves) {
            boolean fits = leaf.parts().get(depth).kind() == kind;
            boolean rival = leaf.source() == first.source();
            if (rival && (!fits || (kind == PartKind.END && !kept.isEmpty()))) {
                throw new ConfigException(leaf.property().place() + ": "
                        + Words.quote(leaf.property().name()) + " clashes with " + first.property());
            }
            if (fits && (rival || kind != PartKind.INDEX)) {
                kept.add(leaf);
            }
        }
        return switch (kind) {
            case END -> new Element.Scalar(place, first.property().value());
            case INDEX -> new Element.Sequence(place, items(kept, depth));
            case WORD, TEXT -> new Element.Mapping(place, entries(kept, depth));
        };
    }

    private static List<Element> items(List<Assignment> leaves, int depth) {
        Map<Integer, List<Assignment>> groups = new TreeMap<>();
        for (Assignment leaf : leaves) {
            groups.computeIfAbsent(Integer.valueOf(leaf.parts().get(depth).text()), index -> new ArrayList<>())
                    .add(leaf);
        }
        return groups.values().stream().map(group -> node(group, depth + 1)).toList();
    }

    private static List<Element.Member> entries(List<Assignment> leaves, int depth) {
        Map<NamePart, List<Assignment>> groups = new LinkedHashMap<>();
        for (Assignment leaf : leaves) {
            NamePart part = leaf.parts().get(depth);
            NamePart known =
                    groups.keySet().stream().filter(part::matches).findFirst().orElse(part);
            groups.computeIfAbsent(known, key -> new ArrayList<>()).add(leaf);
        }
        List<Element.Member> entries = new ArrayList<>();
        groups.forEach((part, group) -> {
            Element value = node(group, depth + 1);
            entries.add(new Element.Member(new Element.Scalar(value.place(), part.text()), value, false));
        });
        return entries;
    }
}
