package dev.headgate.server.convert;

import dev.headgate.internal.syntax.Words;
import dev.headgate.server.convert.Leaf.Descent;
import dev.headgate.server.request.EnvoyUnits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads files of envoyproxy/ratelimit, and writes a headgate.yaml. What that service would refuse is a ConfigException. */
public final class Conversion {
    private static final int MOST_DESCRIPTORS = 20_000;
    private static final int DEEPEST = 32;
    private static final int MOST_DIMENSIONS = 8;
    private static final String HEAD = """
            # Converted from the configuration of envoyproxy/ratelimit.
            # That service adds no headers of its own by default, and these would tell clients the rules' names.
            headers: off
            """;

    private final List<Leaf> leaves = new ArrayList<>();
    private final Map<List<String>, String> places = new HashMap<>();
    private final Set<String> losses = new LinkedHashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();

    /** Reads a file of the service's, or the ConfigMaps that hold some. Files of one domain are merged. */
    public void read(String file, String text) {
        for (Section document : Section.documents(file, text)) {
            String kind = document.text("kind");
            Section data = kind.equals("ConfigMap") ? document.mapping("data") : null;
            if (kind.isEmpty()) {
                domain(document);
            } else if (data == null) {
                lose(document, "a resource of the kind " + Words.quote(kind) + " is not read");
            } else {
                for (String name : data.rest()) {
                    Section.documents(file + ", " + Words.quote(name), data.text(name))
                            .forEach(this::domain);
                }
            }
        }
    }

    /** What the rules will answer differently, each with its place. */
    public List<String> losses() {
        return List.copyOf(losses);
    }

    /** What is left out and changes no answer. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    public String yaml(boolean calendarMonths) {
        Map<String, Long> uses = leaves.stream().collect(Collectors.groupingBy(Leaf::ruleName, Collectors.counting()));
        Map<Leaf, String> names = new HashMap<>();
        Map<List<String>, List<String>> byGivenName = new HashMap<>();
        for (Leaf leaf : leaves) {
            String name = uses.getOrDefault(leaf.ruleName(), 0L) > 1 ? leaf.distinctName() : leaf.ruleName();
            names.put(leaf, name);
            byGivenName
                    .computeIfAbsent(List.of(leaf.domain(), leaf.name()), given -> new ArrayList<>())
                    .add(name);
        }
        StringBuilder rules = new StringBuilder("rules:\n");
        for (Leaf leaf : leaves) {
            List<String> replaced = new ArrayList<>();
            for (String given : leaf.replaces()) {
                List<String> named = byGivenName.getOrDefault(List.of(leaf.domain(), given), List.of());
                if (named.isEmpty()) {
                    notes.add(leaf.place() + ": replaces: no limit of this domain is named " + Words.quote(given));
                }
                replaced.addAll(named);
            }
            rules.append(leaf.yaml(Objects.requireNonNull(names.get(leaf)), replaced, calendarMonths));
        }
        return losses.stream()
                        .map(loss -> "# Not converted: " + loss.replaceAll("[^ -~]", "?") + "\n")
                        .collect(Collectors.joining())
                + HEAD
                + rules;
    }

    private void domain(Section root) {
        String domain = root.text("domain");
        if (domain.isEmpty()) {
            throw root.problem("domain: is missing");
        }
        root.text("name"); // of the xDS resource
        root.list("descriptors").forEach(descriptor -> descriptor(descriptor, domain, List.of()));
        loseRest(root);
    }

    private void descriptor(Section source, String domain, List<Descent> above) {
        List<Descent> steps =
                Stream.concat(above.stream(), Stream.of(step(source))).toList();
        register(source, domain, steps);
        Descent step = steps.get(above.size());
        if (step.value().isEmpty() && step.key().contains("*")) {
            lose(source, "a wildcard in the key " + Words.quote(step.key()) + "; it and all below it are left out");
            return;
        }
        for (String metric : List.of("detailed_metric", "value_to_metric")) {
            if (source.flag(metric)) {
                notes.add(source.place() + ": " + metric + ": metrics are by rule; the dashboard lists the keys");
            }
        }
        if (source.flag("quota_mode")) {
            lose(source, "quota_mode; the limit refuses a request by itself, even while another has room");
        }
        boolean shadow = source.flag("shadow_mode");
        Section limit = source.mapping("rate_limit");
        List<Section> below = source.list("descriptors");
        loseRest(source);
        if (limit != null) {
            limit(limit, domain, steps, shadow);
        } else if (below.isEmpty()) {
            // It keeps its value from a less specific descriptor's limit.
            leaves.add(new Leaf(source.place(), domain, steps, "", 0, null, false, List.of()));
        }
        below.forEach(descriptor -> descriptor(descriptor, domain, steps));
    }

    private static Descent step(Section source) {
        String key = source.text("key");
        String value = source.text("value");
        boolean shared = source.flag("share_threshold");
        if (key.isEmpty()) {
            throw source.problem("key: is missing");
        }
        if (shared && !value.contains("*")) {
            throw source.problem("share_threshold: needs a value with *");
        }
        return new Descent(key, value, value.isEmpty() || (value.contains("*") && !shared));
    }

    private void register(Section source, String domain, List<Descent> steps) {
        if (steps.size() > DEEPEST || places.size() == MOST_DESCRIPTORS) {
            throw source.problem("at most " + MOST_DESCRIPTORS + " descriptors are read, " + DEEPEST + " deep");
        }
        List<String> path = Stream.concat(
                        Stream.of(domain), steps.stream().flatMap(step -> Stream.of(step.key(), step.value())))
                .toList();
        String earlier = places.putIfAbsent(path, source.place());
        if (earlier != null) {
            throw source.problem("this key and value are given twice, first at " + earlier);
        }
    }

    private void limit(Section source, String domain, List<Descent> steps, boolean shadow) {
        String unit = source.text("unit");
        Duration per = EnvoyUnits.lengthOf(unit);
        if (source.flag("unlimited") != (per == null)) {
            throw source.problem(
                    per == null
                            ? "unit: " + Words.quote(unit) + " is not second, minute, hour, day, week, month or year"
                            : "unlimited: takes no unit");
        }
        long limit = amount(source);
        String name = source.text("name");
        List<String> replaces = source.list("replaces").stream()
                .map(other -> other.text("name"))
                .toList();
        if (replaces.contains("") || replaces.contains(name)) {
            throw source.problem("replaces: needs the name of another limit");
        }
        loseRest(source);
        if (per != null && steps.stream().filter(Descent::counted).count() > MOST_DIMENSIONS) {
            lose(source, "a limit by over " + MOST_DIMENSIONS + " entries without a fixed value; it is unlimited");
            per = null;
        }
        leaves.add(new Leaf(source.place(), domain, steps, name, limit, per, shadow, replaces));
    }

    private long amount(Section source) {
        String text = source.text("requests_per_unit").replace("_", "");
        if (!text.matches("0?|[1-9]\\d{0,9}")) {
            throw source.problem("requests_per_unit: " + Words.quote(text) + " is not a whole number in decimal");
        }
        long amount = text.isEmpty() ? 0 : Long.parseLong(text);
        if (amount > Leaf.HIGHEST_LIMIT) {
            lose(source, "a limit above " + Leaf.HIGHEST_LIMIT + "; it is lowered to that");
        }
        return Math.min(amount, Leaf.HIGHEST_LIMIT);
    }

    private void loseRest(Section source) {
        source.rest().forEach(name -> lose(source, "the field " + Words.quote(name)));
    }

    private void lose(Section source, String what) {
        losses.add(source.place() + ": " + what);
    }
}
