package dev.headgate.server.service;

import dev.headgate.annotations.By;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rules, and calls that are each charged to all of them. The same seed gives the same story. */
record Story(String name, List<Story.Rule> rules, List<Story.Call> calls) {
    static final int CANARY_PERCENT = 50;

    private static final int CALLS = 30;

    /**
     * @param fields the rest of its YAML
     * @param canaryLimit the limit that a canary tries; 0 if there is none
     */
    record Rule(String name, List<String> by, int cost, String fields, int canaryLimit) {}

    /**
     * @param values by dimension; a value may be absent, empty or blank
     * @param cost null for each rule's own
     */
    record Call(Duration after, Map<String, String> values, Long cost) {
        String plan() {
            return values.get(By.PLAN);
        }
    }

    static Story of(long seed) {
        Random random = new Random(seed);
        // The first draws from neighbouring seeds are nearly equal.
        random.setSeed(random.nextLong());
        String name = "s" + seed;
        List<Rule> rules = IntStream.range(0, pick(random, 1, 1, 2, 3))
                .mapToObj(i -> rule(name + "-" + i, random))
                .toList();
        boolean costs = random.nextBoolean();
        long least = seed % 2;
        List<Call> calls = new ArrayList<>();
        Map<String, String> values = values(random);
        for (int i = 0; i < CALLS; i++) {
            values = random.nextInt(4) == 0 ? values(random) : values;
            long millis = random.nextInt(3) > 0 ? 0 : random.nextInt(pick(random, 50, 3000, 3000, 12_000, 70_000));
            Long cost = costs ? pick(random, least, 1L, 1L, 1L, 2L, 2L, 3L, 5L, 9L, 500L) : null;
            calls.add(new Call(Duration.ofMillis(millis), values, cost));
        }
        return new Story(name, rules, calls);
    }

    boolean asksWhatIsLeft() {
        return hasCosts() && calls.stream().anyMatch(call -> call.cost() == 0);
    }

    boolean hasCosts() {
        return calls.get(0).cost() != null;
    }

    String path() {
        return "/" + name;
    }

    /** The rules as entries of a YAML list. Each reads its cost by the function, if there is one and calls have costs. */
    Stream<String> yaml(String costFunction) {
        return rules.stream()
                .map(rule -> "{name: %s, paths: [%s], cost: %s, %s}"
                        .formatted(
                                rule.name(),
                                path(),
                                costFunction != null && hasCosts() ? costFunction : rule.cost(),
                                rule.fields()));
    }

    /** The entries of the release that starts the canaries. */
    Stream<String> canaries() {
        return rules.stream()
                .filter(rule -> rule.canaryLimit() > 0)
                .map(rule -> "{name: %s, limit: %d}".formatted(rule.name(), rule.canaryLimit()));
    }

    private static Rule rule(String name, Random random) {
        List<String> by = pick(
                random,
                List.<String>of(),
                List.of("user"),
                List.of("user"),
                List.of("tenant"),
                List.of("tenant", "user"));
        String algorithm = pick(random, "sliding-window", "fixed-window", "token-bucket");
        int limit = 4 + random.nextInt(9);
        int seconds = pick(random, 10, 60, 60, 3600);
        boolean canary = !by.isEmpty() && random.nextInt(4) == 0;
        List<String> fields =
                new ArrayList<>(List.of("limit: " + limit, "per: " + seconds + "s", "algorithm: " + algorithm));
        List<String> overrides = new ArrayList<>();
        if (algorithm.equals("token-bucket") && !canary) {
            maybe(random, 2, fields, "burst: " + (2 + random.nextInt(12)));
        }
        maybe(random, 3, fields, "pace: " + seconds / 2 + "s");
        maybe(random, 4, fields, "ban: " + pick(random, "5s", "90s"));
        maybe(random, 8, fields, "mode: shadow");
        maybe(random, 3, overrides, "plans: {pro: " + 2 * limit + "}");
        if (!by.isEmpty()) {
            fields.add("by: " + by);
            fields.add("whenMissing: "
                    + (canary ? pick(random, "skip", "reject") : pick(random, "ip", "ip", "skip", "reject")));
            maybe(random, 3, fields, "fold: true");
            maybe(random, 3, fields, "exempt: {keys: ['" + key(by, "beta", "bob") + "']}");
            maybe(random, 3, overrides, "keys: {'" + key(by, "acme", "ada") + "': " + pick(random, 0, 4, 20, 20) + "}");
        }
        if (!overrides.isEmpty()) {
            fields.add("overrides: {" + String.join(", ", overrides) + "}");
        }
        return new Rule(name, by, pick(random, 1, 1, 2), String.join(", ", fields), canary ? limit + 3 : 0);
    }

    private static String key(List<String> by, String tenant, String user) {
        return by.stream().map(part -> part.equals(By.USER) ? user : tenant).collect(Collectors.joining("|"));
    }

    private static Map<String, String> values(Random random) {
        Map<String, String> values = new TreeMap<>();
        values.put(By.TENANT, pick(random, "acme", "acme", "acme", "acme", "ACME", "beta", "beta", "", null));
        values.put(By.USER, pick(random, "ada", "ada", "ada", "Ada", "bob", "bob", "eve", "a|b", " ", null));
        values.put(By.PLAN, pick(random, "free", "free", "pro"));
        values.values().removeIf(Objects::isNull);
        return values;
    }

    private static void maybe(Random random, int oneIn, List<String> fields, String field) {
        if (random.nextInt(oneIn) == 0) {
            fields.add(field);
        }
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
