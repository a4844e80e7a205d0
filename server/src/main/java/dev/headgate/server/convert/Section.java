package dev.headgate.server.convert;

import dev.headgate.rule.ConfigException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A mapping in a file that is being converted. Its members are taken out as they are read, to find those left over. */
final class Section {
    private static final int MOST_ALIASES = 10_000;
    /** The service reads YAML 1.1. */
    private static final Pattern TRUE = Pattern.compile("(?i)true|yes|y|on");

    private static final Pattern FALSE = Pattern.compile("(?i)false|no|n|off|");
    private static final Pattern NULL = Pattern.compile("~|null|Null|NULL|");

    private final String file;
    private final Node node;
    private final Map<String, Node> members = new LinkedHashMap<>();

    private Section(String file, Node node) {
        this.file = file;
        this.node = node;
        if (!(node instanceof MappingNode mapping)) {
            throw problem("expected lines of 'name: value'");
        }
        for (NodeTuple member : mapping.getValue()) {
            if (!(member.getKeyNode() instanceof ScalarNode key)) {
                throw problem("a name must be plain text");
            }
            if (!isNull(member.getValueNode())) {
                members.put(key.getValue(), member.getValueNode());
            }
        }
    }

    static List<Section> documents(String file, String text) {
        var settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                .setMaxAliasesForCollections(MOST_ALIASES)
                .build();
        List<Section> documents = new ArrayList<>();
        try {
            for (Node document : new Compose(settings).composeAllFromString(text)) {
                if (!isNull(document)) {
                    documents.add(new Section(file, document));
                }
            }
        } catch (MarkedYamlEngineException e) {
            throw new ConfigException(place(file, e.getProblemMark().orElse(null)) + ": " + e.getProblem());
        } catch (YamlEngineException e) {
            throw new ConfigException(file + ": " + e.getMessage());
        } catch (StackOverflowError e) { // the library does not bound nesting
            throw new ConfigException(file + ": is nested too deep");
        }
        return documents;
    }

    private static boolean isNull(Node node) {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && NULL.matcher(scalar.getValue()).matches();
    }

    private static String place(String file, @Nullable Mark mark) {
        return mark == null ? file : file + " line " + (mark.getLine() + 1);
    }

    String place() {
        return place(file, node.getStartMark().orElse(null));
    }

    ConfigException problem(String cause) {
        return new ConfigException(place() + ": " + cause);
    }

    /** Empty if it is absent. */
    String text(String name) {
        Node member = members.remove(name);
        if (member != null && !(member instanceof ScalarNode)) {
            throw problem(name + ": expected one value");
        }
        return member instanceof ScalarNode scalar ? scalar.getValue() : "";
    }

    boolean flag(String name) {
        String text = text(name);
        if (!TRUE.matcher(text).matches() && !FALSE.matcher(text).matches()) {
            throw problem(name + ": expected true or false");
        }
        return TRUE.matcher(text).matches();
    }

    @Nullable
    Section mapping(String name) {
        Node member = members.remove(name);
        return member == null ? null : new Section(file, member);
    }

    List<Section> list(String name) {
        Node member = members.remove(name);
        if (member != null && !(member instanceof SequenceNode)) {
            throw problem(name + ": expected a list");
        }
        return member instanceof SequenceNode list
                ? list.getValue().stream().map(item -> new Section(file, item)).toList()
                : List.of();
    }

    /** The names that have not been read. */
    List<String> rest() {
        return List.copyOf(members.keySet());
    }
}
