package dev.headgate.internal.config;

import dev.headgate.config.HeaderStyle;
import dev.headgate.config.RedisSettings;
import dev.headgate.config.Settings;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.Durations;
import dev.headgate.internal.syntax.Scalars;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Reads everything but the rules into the builders, which do the checking. */
final class SettingsReader {
    private final Values values;
    private final Settings.Builder settings = Settings.builder();
    private final RedisSettings.Builder redis = RedisSettings.builder();
    private boolean redisOff;

    SettingsReader(Values values) {
        this.values = values;
    }

    /** Reads the top level, and hands the value of {@code rules} on. */
    Settings read(Element root, BiConsumer<String, Element> rules) {
        section(root, "top level", topLevel(rules));
        return settings.build();
    }

    Map<String, BiConsumer<String, Element>> topLevel(BiConsumer<String, Element> rules) {
        Map<String, BiConsumer<String, Element>> fields = new LinkedHashMap<>();
        fields.put("region", text(settings::region));
        fields.put("trustedProxies", list(settings::trustedProxies));
        fields.put("forwardedHeader", text(settings::forwardedHeader));
        fields.put("dimensions", this::dimensions);
        fields.put("maxKeys", parsed(Scalars::wholeNumber, settings::maxKeys));
        fields.put("maxBlockedThreads", parsed(Scalars::wholeNumber, settings::maxBlockedThreads));
        fields.put("headers", parsed(SettingsReader::headerStyle, settings::headers));
        fields.put("history", optional(directory -> settings.history(directory(directory))));
        fields.put("redis", this::redis);
        fields.put("rules", rules);
        return fields;
    }

    private void dimensions(String field, Element node) {
        Values.entries(node, field, Dimensions::name).forEach((name, entry) -> {
            String source = values.text(entry.value(), field + "." + name);
            entry.key().placed(() -> settings.dimension(name, source));
        });
    }

    private void redis(String field, Element node) {
        if (Values.isEmpty(node)) {
            throw node.problem(field, "is empty; give master and namespace under it, or remove it to run as one node");
        }
        requireWholePassword(node);
        Map<String, BiConsumer<String, Element>> fields = new LinkedHashMap<>();
        fields.put("enabled", optional(text -> redisOff = !Checks.field("enabled", () -> Scalars.flag(text))));
        fields.put("namespace", text(redis::namespace));
        fields.put("master", optional(redis::master));
        fields.put("replica", optional(redis::replica));
        fields.put("sentinels", list(redis::sentinels));
        fields.put("masterName", optional(redis::masterName));
        fields.put("cluster", list(redis::cluster));
        fields.put("username", optional(redis::username));
        fields.put("password", optional(redis::password));
        fields.put("redissonConfig", optional(redis::redissonConfig));
        fields.put("expectedNodes", parsed(Scalars::wholeNumber, redis::expectedNodes));
        fields.put("maxWait", duration(redis::maxWait));
        fields.put("slowCall", duration(redis::slowCall));
        fields.put("exactTimeout", duration(redis::exactTimeout));
        fields.put("reportInterval", duration(redis::reportInterval));
        fields.put("lease", duration(redis::lease));
        fields.put("coolDown", duration(redis::coolDown));
        // Without Redis its values are not read, so their variables need not be set.
        fields.replaceAll((name, reader) -> (same, value) -> {
            if (!redisOff) {
                reader.accept(name, value);
            }
        });
        section(node, field, fields);
        settings.redis(node.placed(() -> Checks.field(field, redis.enabled(!redisOff)::build)));
    }

    /** Between braces, a comma cuts a password in two, and its second half must not be quoted as an unknown field. */
    private static void requireWholePassword(Element node) {
        List<Element.Member> entries = node instanceof Element.Mapping mapping ? mapping.entries() : List.of();
        for (int i = 1; i < entries.size(); i++) {
            Element.Scalar before = entries.get(i - 1).key();
            Element.Member entry = entries.get(i);
            if (Values.isEmpty(entry.value()) && entry.key().place().equals(before.place())) {
                throw before.problem("redis", "a field has no value; put quotes around a value that holds a comma");
            }
        }
    }

    private static void section(Element node, String name, Map<String, BiConsumer<String, Element>> fields) {
        Map<String, Element.Member> given = Values.fields(node, name, fields.keySet());
        fields.forEach((field, reader) -> {
            Element.Member entry = given.get(field);
            if (entry != null) {
                reader.accept(field, entry.value());
            }
        });
    }

    private static Path directory(String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw new ConfigException("history: is not a path: " + e.getReason(), e);
        }
    }

    private static HeaderStyle headerStyle(String text) {
        boolean off = Words.same(text, "false") || Words.same(text, "none");
        return off ? HeaderStyle.OFF : Words.constant(text, HeaderStyle.class);
    }

    private BiConsumer<String, Element> text(Function<String, ?> setter) {
        return parsed(Function.identity(), setter);
    }

    private BiConsumer<String, Element> duration(Function<Duration, ?> setter) {
        return parsed(Durations::parse, setter);
    }

    private <T> BiConsumer<String, Element> parsed(Function<String, T> parser, Function<T, ?> setter) {
        return (field, node) -> {
            String text = values.text(node, field);
            node.placed(() -> setter.apply(Checks.field(field, () -> parser.apply(text))));
        };
    }

    /** An empty value counts as absent, so that {@code ${REPLICA:-}} works. */
    private BiConsumer<String, Element> optional(Function<String, ?> setter) {
        return (field, node) -> {
            String text = values.optionalText(node, field);
            if (!text.isEmpty()) {
                node.placed(() -> setter.apply(text));
            }
        };
    }

    private BiConsumer<String, Element> list(Function<List<String>, ?> setter) {
        return (field, node) -> {
            List<String> texts = new ArrayList<>();
            for (Element.Scalar item : values.list(node, field, true)) {
                // Each item is tried alone first, so that an error names its own line.
                item.placed(() -> setter.apply(List.of(item.text())));
                texts.add(item.text());
            }
            node.placed(() -> setter.apply(texts));
        };
    }
}
