package dev.headgate.internal.live;

import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.CollectionNode;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/**
 * Makes one change in the text of valid live rules. Writing the parsed rules out again would lose their author's
 * comments and layout, so it changes the text at the places that the parser tells.
 */
final class YamlEditor {
    private static final Pattern PLAIN = Pattern.compile("(?!null$|Null$|NULL$)\\w[\\w.@-]*");

    private final String text;
    private final Node rules;

    YamlEditor(String text) {
        this.text = text;
        var settings = LoadSettings.builder()
                .setMaxAliasesForCollections(Integer.MAX_VALUE)
                .build();
        try {
            NodeTuple list = new Composer(settings, new ParserImpl(settings, new StreamReader(settings, text)))
                    .getSingleNode()
                    .map(root -> member(root, "rules", false))
                    .orElseThrow(YamlEditor::tooIntricate);
            this.rules = list.getValueNode();
        } catch (YamlEngineException e) {
            throw tooIntricate();
        }
    }

    static ConfigException tooIntricate() {
        return new ConfigException(
                "live rules: this cannot be changed for you where anchors or several documents are used; edit the YAML");
    }

    /** Returns any text as a YAML value. */
    static String scalar(String value) {
        return PLAIN.matcher(value).matches() ? value : Json.write(value.replace("${", "$${"));
    }

    /** Returns the line, from 1, on which the rule at this position starts. */
    int lineOf(int rule) {
        return items().get(rule).getStartMark().orElseThrow().getLine() + 1;
    }

    /** Returns the text with one more rule, whose fields are given as {@code name: value}. */
    String withRule(List<String> fields) {
        if (!(rules instanceof SequenceNode list)) {
            throw tooIntricate();
        }
        if (list.getValue().isEmpty() && text.substring(0, start(list)).matches("(?s)(.*\\n)?rules: *")) {
            return text.substring(0, start(list)).stripTrailing() + "\n  - " + String.join("\n    ", fields)
                    + text.substring(end(list));
        }
        return isFlow(list)
                ? append(list, "{" + String.join(", ", fields) + "}")
                : append(list, "- " + String.join("\n  " + indent(list), fields));
    }

    /** Returns the text with a value under {@code overrides.keys} of the rule at this position. */
    String withKeyLimit(int rule, String key, String limit) {
        return put(items().get(rule), List.of("overrides", "keys", key), limit);
    }

    String withKeyLimits(int rule, Map<String, Long> limits) {
        var all = new StringJoiner(", ", "{", "}");
        limits.forEach((key, limit) -> all.add(scalar(key) + ": " + limit));
        return put(items().get(rule), List.of("overrides", "keys"), all.toString());
    }

    private String put(Node parent, List<String> path, String value) {
        if (!(parent instanceof MappingNode mapping)) {
            throw tooIntricate();
        }
        List<String> rest = path.subList(1, path.size());
        NodeTuple member = member(mapping, path.get(0), rest.isEmpty());
        if (member == null) {
            return append(mapping, nested(path, value, isFlow(mapping) ? null : indent(mapping)));
        }
        if (member.getValueNode() instanceof ScalarNode old) {
            String fresh = rest.isEmpty() ? value : "{" + nested(rest, value, null) + "}";
            return text.substring(0, end(member.getKeyNode())) + ": " + fresh + text.substring(end(old));
        }
        return put(member.getValueNode(), rest, value);
    }

    /** Without an indent, it is written in braces. */
    private static String nested(List<String> path, String value, @Nullable String indent) {
        String head = scalar(path.get(0)) + ":";
        List<String> rest = path.subList(1, path.size());
        if (rest.isEmpty()) {
            return head + " " + value;
        }
        return indent == null
                ? head + " {" + nested(rest, value, null) + "}"
                : head + "\n  " + indent + nested(rest, value, indent + "  ");
    }

    private String append(CollectionNode<?> collection, String entry) {
        Node last = last(collection);
        if (last == null) {
            return insert(end(collection) - 1, entry);
        }
        if (isFlow(collection)) {
            return insert(Math.min(end(last), end(collection) - 1), ", " + entry);
        }
        while (last instanceof CollectionNode<?> inner && !isFlow(inner)) {
            last = last(inner);
        }
        // A text of several lines ends after its line break.
        int at = last == null ? 0 : text.substring(0, end(last)).stripTrailing().length();
        while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
            at++;
        }
        return insert(at, "\n" + indent(collection) + entry);
    }

    private String insert(int at, String more) {
        return text.substring(0, at) + more + text.substring(at);
    }

    private List<Node> items() {
        return rules instanceof SequenceNode list
                ? list.getValue().stream().filter(MappingNode.class::isInstance).toList()
                : List.of();
    }

    /** A field may be spelt in several ways, and a key in only one. */
    private static @Nullable NodeTuple member(Node node, String name, boolean key) {
        return (node instanceof MappingNode mapping ? mapping.getValue() : List.<NodeTuple>of())
                .stream()
                        .filter(member -> member.getKeyNode() instanceof ScalarNode word
                                && (key
                                        ? Words.trim(word.getValue())
                                                .replace("$${", "${")
                                                .equals(name)
                                        : Words.same(word.getValue(), name)))
                        .findFirst()
                        .orElse(null);
    }

    private static @Nullable Node last(CollectionNode<?> collection) {
        List<?> all = collection.getValue();
        Object last = all.isEmpty() ? null : all.getLast();
        return last instanceof NodeTuple member ? member.getValueNode() : (Node) last;
    }

    private static boolean isFlow(CollectionNode<?> collection) {
        return collection.getFlowStyle() == FlowStyle.FLOW;
    }

    private static String indent(Node node) {
        return " ".repeat(node.getStartMark().orElseThrow().getColumn());
    }

    private int start(Node node) {
        return text.offsetByCodePoints(0, node.getStartMark().orElseThrow().getIndex());
    }

    private int end(Node node) {
        return text.offsetByCodePoints(0, node.getEndMark().orElseThrow().getIndex());
    }
}
