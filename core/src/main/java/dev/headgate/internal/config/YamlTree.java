package dev.headgate.internal.config;

import dev.headgate.rule.ConfigException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/**
 * Builds {@link Element}s from the parser's events. The library's own composer bounds neither nesting nor what aliases
 * expand to, and both must be refused before they are built.
 */
final class YamlTree {
    static final int DEEPEST = 16;

    private static final Pattern NULL = Pattern.compile("~|null|Null|NULL");
    private static final Pattern CURLY_QUOTED = Pattern.compile("[\u2018\u201C\u201E].*[\u2019\u201C\u201D]");
    private static final Pattern ODD_INDENT = Pattern.compile("\\h.*");

    private record Anchored(Element node, long size) {}

    private final String name;
    private final Iterator<Event> events;
    private final Map<Anchor, Anchored> anchors = new HashMap<>();

    /** Roughly the length of the text so far, had its aliases been written out. */
    private long size;

    private YamlTree(String text, String name) {
        this.name = name;
        // The scanner copies its window at each refill, which is quadratic in a long value unless one fill takes all.
        var settings = LoadSettings.builder().setBufferSize(text.length() + 2).build();
        this.events = new ParserImpl(settings, new StreamReader(settings, text));
    }

    static Element parse(String text, String name) {
        try {
            return new YamlTree(text, name).document();
        } catch (YamlEngineException | NumberFormatException e) {
            throw SyntaxErrors.explain(e, text, name);
        }
    }

    static String place(String name, long line) {
        return name + " line " + line;
    }

    private Element document() {
        Element document = new Element.Scalar(name, "");
        while (events.hasNext()) {
            if (events.next() instanceof NodeEvent start) {
                Element next = node(start, 1);
                if (!Values.isEmpty(document) && !Values.isEmpty(next)) {
                    throw refusal(start, "a second document starts here; remove the --- above it");
                }
                document = Values.isEmpty(next) ? document : next;
            }
        }
        return document;
    }

    private Element node(NodeEvent start, int depth) {
        if (depth > DEEPEST) {
            throw refusal(start, "is nested more than " + DEEPEST + " deep");
        }
        if (start instanceof AliasEvent alias) {
            Anchored anchored = anchors.get(alias.getAlias());
            if (anchored == null) {
                throw refusal(start, "an alias has no anchor before it; put quotes around a value that starts with *");
            }
            grow(anchored.size(), start);
            return anchored.node();
        }
        long before = size;
        grow(1, start);
        Element node = start instanceof ScalarEvent scalar
                ? scalar(scalar)
                : start instanceof SequenceStartEvent ? sequence(start, depth) : mapping(start, depth);
        start.getAnchor().ifPresent(anchor -> anchors.put(anchor, new Anchored(node, size - before)));
        return node;
    }

    private Element scalar(ScalarEvent event) {
        String text = event.getValue();
        grow(text.length(), event);
        if (event.getTag().filter(tag -> !tag.startsWith("tag:yaml.org,2002:")).isPresent()) {
            throw refusal(event, "tags are not supported; put quotes around a value that starts with !");
        }
        if (event.isPlain() && CURLY_QUOTED.matcher(text).matches()) {
            throw refusal(event, "a value is in curly quotes, which YAML takes as part of it; use straight quotes");
        }
        return new Element.Scalar(
                place(event), event.isPlain() && NULL.matcher(text).matches() ? "" : text);
    }

    private Element sequence(NodeEvent start, int depth) {
        List<Element> items = new ArrayList<>();
        for (Event event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
            items.add(node((NodeEvent) event, depth + 1));
        }
        return new Element.Sequence(place(start), items);
    }

    private Element mapping(NodeEvent start, int depth) {
        List<Element.Member> entries = new ArrayList<>();
        for (Event event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
            if (!(node((NodeEvent) event, depth + 1) instanceof Element.Scalar key)) {
                throw refusal(event, "a key must be plain text");
            }
            if (ODD_INDENT.matcher(key.text()).matches() && !key.text().startsWith(" ")) {
                throw refusal(event, "is indented with a no-break space, which YAML does not count; use plain spaces");
            }
            Element value = node((NodeEvent) events.next(), depth + 1);
            if (key.text().equals("<<")) {
                merge(value, entries);
            } else {
                entries.add(new Element.Member(key, value, false));
            }
        }
        // Own entries come first and so win; the sort is stable, so earlier merges win over later ones.
        entries.sort((a, b) -> Boolean.compare(a.merged(), b.merged()));
        return new Element.Mapping(place(start), entries);
    }

    private static void merge(Element value, List<Element.Member> into) {
        for (Element source : value instanceof Element.Sequence several ? several.items() : List.of(value)) {
            if (!(source instanceof Element.Mapping mapping)) {
                throw source.problem("<<", "can merge only fields");
            }
            mapping.entries().forEach(entry -> into.add(new Element.Member(entry.key(), entry.value(), true)));
        }
    }

    private void grow(long more, Event event) {
        size += more;
        if (size > 2L * ConfigFile.LARGEST_BYTES) {
            throw refusal(event, "aliases make the file more than twice the size limit of " + ConfigFile.LARGEST);
        }
    }

    private ConfigException refusal(Event event, String cause) {
        return new ConfigException(place(event) + ": " + cause);
    }

    private String place(Event event) {
        return place(name, event.getStartMark().map(Mark::getLine).orElse(0) + 1L);
    }
}
