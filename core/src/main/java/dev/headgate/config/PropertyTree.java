package dev.headgate.config;

import dev.headgate.rule.ConfigException;
import dev.headgate.syntax.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds {@link Node}s from flat properties, so that they are read and checked as a file is. */
final class PropertyTree {
    private static final Pattern STEP = Pattern.compile("\\[(\\d{1,9})]|\\[([^]]*)]|([^.\\[]+)");
    /** A key or a plan is the user's own text: its dots, digits and letter case mean nothing here. */
    private static final Pattern OVERRIDE =
            Pattern.compile("(?i)(.*?\\.overrides\\.(?:keys|plans))(?:\\.?\\[(.+)]|\\.(.+))");

    private enum Kind {
        INDEX,
        WORD,
        TEXT,
        END
    }

    private record Step(Kind kind, String text) {
        boolean matches(Step other) {
            return kind == Kind.WORD ? Words.same(text, other.text) : text.equals(other.text);
        }
    }

    private record Leaf(int source, List<Step> steps, Property property) {}

    private PropertyTree() {}

    static Node of(List<List<Property>> sources) {
        List<Leaf> leaves = new ArrayList<>();
        for (int source = 0; source < sources.size(); source++) {
            for (Property property : sources.get(source)) {
                leaves.add(new Leaf(source, steps(property), property));
            }
        }
        return leaves.isEmpty() ? new Node.Scalar("", "") : node(leaves, 0);
    }

    private static List<Step> steps(Property property) {
        Matcher override = OVERRIDE.matcher(property.name());
        boolean endsInText = override.matches();
        List<Step> steps = new ArrayList<>();
        for (Matcher step = STEP.matcher(endsInText ? override.group(1) : property.name()); step.find(); ) {
            steps.add(
                    step.group(1) != null
                            ? new Step(Kind.INDEX, step.group(1))
                            : new Step(Kind.WORD, step.group(step.group(2) != null ? 2 : 3)));
        }
        if (endsInText) {
            steps.add(new Step(Kind.TEXT, override.group(override.group(2) != null ? 2 : 3)));
        }
        if (steps.size() > YamlTree.DEEPEST) {
            throw new ConfigException(property.place() + ": is nested more than " + YamlTree.DEEPEST + " deep");
        }
        steps.add(new Step(Kind.END, ""));
        return steps;
    }

    /** The first source decides the shape. Later ones add to a mapping, but never to a value or a list. */
    private static Node node(List<Leaf> leaves, int depth) {
        Leaf first = leaves.get(0);
        String place = first.property().place();
        Kind kind = first.steps().get(depth).kind();
        List<Leaf> kept = new ArrayList<>();
        for (Leaf leaf : leaves) {
            boolean fits = leaf.steps().get(depth).kind() == kind;
            boolean rival = leaf.source() == first.source();
            if (rival && (!fits || (kind == Kind.END && !kept.isEmpty()))) {
                throw new ConfigException(leaf.property().place() + ": "
                        + Words.quote(leaf.property().name()) + " clashes with " + first.property());
            }
            if (fits && (rival || kind != Kind.INDEX)) {
                kept.add(leaf);
            }
        }
        return switch (kind) {
            case END -> new Node.Scalar(place, first.property().value());
            case INDEX -> new Node.Sequence(place, items(kept, depth));
            case WORD, TEXT -> new Node.Mapping(place, entries(kept, depth));
        };
    }

    private static List<Node> items(List<Leaf> leaves, int depth) {
        Map<Integer, List<Leaf>> groups = new TreeMap<>();
        for (Leaf leaf : leaves) {
            groups.computeIfAbsent(Integer.valueOf(leaf.steps().get(depth).text()), index -> new ArrayList<>())
                    .add(leaf);
        }
        return groups.values().stream().map(group -> node(group, depth + 1)).toList();
    }

    private static List<Node.Entry> entries(List<Leaf> leaves, int depth) {
        Map<Step, List<Leaf>> groups = new LinkedHashMap<>();
        for (Leaf leaf : leaves) {
            Step step = leaf.steps().get(depth);
            Step known =
                    groups.keySet().stream().filter(step::matches).findFirst().orElse(step);
            groups.computeIfAbsent(known, key -> new ArrayList<>()).add(leaf);
        }
        List<Node.Entry> entries = new ArrayList<>();
        groups.forEach((step, group) -> {
            Node value = node(group, depth + 1);
            entries.add(new Node.Entry(new Node.Scalar(value.place(), step.text()), value, false));
        });
        return entries;
    }
}
