package dev.headgate.server.service;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headgate.internal.engine.Bundle;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.http.RemoteCalls;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The items of a call to /v1/acquire or /v1/charge, read into a bundle. */
final class Items {
    private static final List<String> ITEM = List.of("rule", "key", "cost", "priority", "tenant");
    private static final List<String> BATCH = List.of("items");
    private static final int HIGHEST_COST = 2_000_000_000;

    private final Catalog catalog;
    private final Bundle bundle;
    private final List<Rule> rules = new ArrayList<>();
    private final boolean single;

    Items(JsonNode body, Catalog catalog, Bundle bundle) {
        this.bundle = bundle;
        this.catalog = catalog;
        this.single = !body.has("items");
        if (single) {
            add(body);
            return;
        }
        JsonBodies.requireObject(body, BATCH);
        JsonNode items = body.get("items");
        if (!items.isArray()) {
            throw Refused.malformed("items must be a list");
        }
        Catalog.checkSize(items.size(), "items");
        for (int i = 0; i < items.size(); i++) {
            try {
                add(items.get(i));
            } catch (Refused e) {
                throw new Refused(e.status(), "items[" + i + "]: " + e.getMessage());
            }
        }
    }

    Bundle bundle() {
        return bundle;
    }

    /** The rule of each item. */
    List<Rule> rules() {
        return rules;
    }

    boolean isSingle() {
        return single;
    }

    private void add(JsonNode item) {
        JsonBodies.requireObject(item, ITEM);
        if (!item.path("rule").isTextual()) {
            throw Refused.malformed("rule must be the name of a rule");
        }
        Rule rule = catalog.named(item.get("rule").textValue());
        JsonNode key = item.path("key");
        long cost = cost(item.path("cost"));
        Map<String, String> standing = standing(item);
        if (rule.by().isEmpty() && key.isValueNode()) {
            catalog.calls().add(bundle, rule, text(key), standing, cost);
        } else {
            Map<String, String> values = values(rule, key);
            catalog.check(rule, values);
            values.putAll(standing);
            catalog.calls().add(bundle, rule, values, cost);
        }
        rules.add(rule);
    }

    /** Returns the class and the tenant that an item names. */
    private static Map<String, String> standing(JsonNode item) {
        Map<String, String> standing = new HashMap<>();
        if (item.hasNonNull("priority")) {
            String named = item.get("priority").asText();
            if (!List.of("critical", "normal", "low").contains(named)) {
                throw Refused.malformed("priority must be critical, normal or low");
            }
            standing.put(RemoteCalls.NAMED_PRIORITY, named);
        }
        if (item.hasNonNull("tenant")) {
            standing.put(RemoteCalls.NAMED_TENANT, text(item.get("tenant")));
        }
        return standing;
    }

    private Map<String, String> values(Rule rule, JsonNode key) {
        Map<String, String> values = new HashMap<>();
        if (key.isObject()) {
            key.properties().forEach(member -> catalog.put(values, member.getKey(), text(member.getValue())));
        } else if (!key.isMissingNode() && !key.isNull()) {
            int parts = key.isArray() ? key.size() : 1;
            if (parts != rule.by().size()) {
                throw Refused.malformed("The rule " + Words.quote(rule.name()) + " needs a key with a part for each of "
                        + rule.by() + ", but got " + parts);
            }
            for (int i = 0; i < parts; i++) {
                values.put(rule.by().get(i), text(key.isArray() ? key.get(i) : key));
            }
        }
        return values;
    }

    private static String text(JsonNode part) {
        if (!part.isTextual() && !part.isIntegralNumber() && !part.isNull()) {
            throw Refused.malformed("Each part of a key must be text or a whole number");
        }
        return part.isNull() ? "" : part.asText();
    }

    /** Returns {@link Chain#RULE_COST} if none is given. */
    static long cost(JsonNode cost) {
        if (cost.isMissingNode() || cost.isNull()) {
            return Chain.RULE_COST;
        }
        if (!cost.canConvertToExactIntegral() || cost.doubleValue() < 0 || cost.doubleValue() > HIGHEST_COST) {
            throw Refused.malformed("cost must be a whole number from 0 to " + HIGHEST_COST);
        }
        return cost.longValue();
    }
}
