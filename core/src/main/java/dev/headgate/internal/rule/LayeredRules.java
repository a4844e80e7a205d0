package dev.headgate.internal.rule;

import dev.headgate.annotations.RateLimit;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All rules of a process. Code declares rules, by annotation or builder; each {@link Layer} above overrides, by name,
 * the fields that it gives, and may add rules of its own. Every change is checked whole before any of it takes effect.
 */
public final class LayeredRules {
    /** Where overriding rules come from. A later layer wins. */
    public enum Layer {
        /** headgate.yaml. */
        FILE,
        /** A rule set that an operator publishes while the application runs. */
        LIVE
    }

    private static final System.Logger LOG = System.getLogger(LayeredRules.class.getName());

    private record Declaration(RuleSpec spec, boolean annotated) {}

    private final Map<String, List<Declaration>> declared = new LinkedHashMap<>();
    /** What the code that calls each rule by its name needs of it, and how often it has said so. */
    private final Map<String, Map<Consumer<ResolvedRule>, Long>> usedByName = new HashMap<>();

    private final Set<String> reported = new HashSet<>();
    private Consumer<ResolvedRule> requestCheck;
    private Function<Rule, UnaryOperator<String>> keyIdentity = rule -> key -> key;
    private Consumer<ResolvedRule> everyCheck = rule -> {};
    private boolean open;
    private Layers layers = Layers.NONE;
    private @Nullable Canary canary;
    private volatile @Nullable String misfit;
    private Map<String, ResolvedRule> effective = new LinkedHashMap<>();

    /** Null after a change, so that declaring thousands of rules makes one snapshot and not thousands. */
    private volatile @Nullable RuleSet snapshot;

    /** A book that takes any dimension as defined. */
    public LayeredRules() {
        this(rule -> {});
    }

    /**
     * A book with a further check.
     *
     * @param requestCheck sees each rule that will read HTTP requests, and throws {@link ConfigException} if it needs
     *     something that the application has not defined
     */
    public LayeredRules(Consumer<ResolvedRule> requestCheck) {
        this.requestCheck = requestCheck;
    }

    /** Checks an annotation on its own, as a compiler can, and gives its rule; null if it only refers to one by name. */
    public static @Nullable ResolvedRule check(RateLimit annotation, String endpoint) {
        return check(Annotations.read(annotation, endpoint));
    }

    private static @Nullable ResolvedRule check(RuleSpec spec) {
        if (Annotations.isReference(spec)) {
            RuleValidator.checkFields(spec);
            return null;
        }
        return ResolvedRule.of(spec);
    }

    /** Throws unless two rules of one name are the same, naming both places and the first difference. */
    public static void requireAgreement(ResolvedRule first, ResolvedRule second) {
        if (first.equals(second)) {
            return;
        }
        Field field = Arrays.stream(Field.values())
                .filter(candidate -> !first.show(candidate).equals(second.show(candidate)))
                .findFirst()
                .orElse(Field.KEY_LIMITS);
        throw second.problem(
                field,
                "is " + second.show(field) + " here, but " + first.show(field) + " at "
                        + first.spec().placeOf(field)
                        + "; rules of one name share a counter, so make them agree or give each its own name");
    }

    /**
     * Adds an annotation's rule. Declaring it again changes nothing.
     *
     * @param endpoint the stable name of the class or method, for derived names and for messages
     * @return the rule with the layers' overrides applied
     * @throws ConfigException if it is invalid, or disagrees with another of its name
     */
    public ResolvedRule declare(RateLimit annotation, String endpoint) {
        RuleSpec spec = Annotations.read(annotation, endpoint);
        check(spec);
        return declare(new Declaration(spec, true));
    }

    /** Adds a rule built in code, and gives it with the layers' overrides applied. */
    public ResolvedRule declare(Rule rule) {
        return declare(new Declaration(ResolvedRule.of(rule).spec(), false));
    }

    private synchronized ResolvedRule declare(Declaration declaration) {
        String name = declaration.spec().name();
        List<Declaration> all = new ArrayList<>(declared.getOrDefault(name, List.of()));
        all.removeIf(earlier ->
                earlier.annotated() == declaration.annotated() && earlier.spec().saysTheSameAs(declaration.spec()));
        all.add(declaration);
        ResolvedRule rule = resolveDeclared(name, all);
        declared.put(name, all);
        ResolvedRule before = effective.putIfAbsent(name, rule);
        if (rule.equals(before)) {
            return before;
        }
        effective.put(name, rule);
        snapshot = null;
        return rule;
    }

    /** Live rules may have been published to other code. They must not stop this code from starting. */
    private ResolvedRule resolveDeclared(String name, List<Declaration> all) {
        try {
            ResolvedRule rule = resolve(name, all, layers);
            return canary == null
                    ? rule
                    : canary.split(rule, resolve(name, all, layers.with(Layer.LIVE, canary.specs())));
        } catch (ConfigException e) {
            Layers fitting = layers.withoutLive(name);
            ResolvedRule rule = resolve(name, all, fitting);
            layers = fitting;
            canary = canary == null ? null : canary.without(name);
            misfit = "A live rule does not fit this node's code, and is left out: " + e.getMessage();
            LOG.log(Level.WARNING, misfit);
            return rule;
        }
    }

    /** The name that a rule of a layer goes by: its own, or one derived from its paths. */
    public static String nameOf(RuleSpec spec) {
        return Layers.withName(spec).name();
    }

    /** Says which spellings mean one key of a rule, so that a live entry takes the place of the one under it. */
    public synchronized void identifyKeysBy(Function<Rule, UnaryOperator<String>> identity) {
        keyIdentity = identity;
    }

    /** Why a rule was declared without its live override, if one was since the live rules last changed. */
    public @Nullable String misfit() {
        return misfit;
    }

    /**
     * Replaces one layer at a stroke.
     *
     * @throws ConfigException if any resulting rule is invalid; the rules in force then stay as they are
     */
    public synchronized RuleSet replace(Layer layer, List<RuleSpec> specs) {
        return enact(layer, specs, layer == Layer.LIVE ? null : canary);
    }

    /** Like {@link #replace} of the live layer, with other live rules on trial for 1 to 99 percent of the keys. */
    public synchronized RuleSet replaceWithCanary(List<RuleSpec> rest, List<RuleSpec> tried, int percent) {
        return enact(Layer.LIVE, rest, new Canary(tried, percent));
    }

    /** Throws what {@link #replaceWithCanary} would throw. Nothing changes. */
    public synchronized void checkCanary(List<RuleSpec> rest, List<RuleSpec> tried, int percent) {
        resolveAll(layers.with(Layer.LIVE, rest), new Canary(tried, percent));
    }

    private RuleSet enact(Layer layer, List<RuleSpec> specs, @Nullable Canary trial) {
        Layers changed = layers.with(layer, specs);
        Map<String, ResolvedRule> rules = resolveAll(changed, trial);
        layers = changed;
        canary = trial;
        if (layer == Layer.LIVE) {
            misfit = null;
        }
        if (!rules.equals(effective)) {
            snapshot = null;
        }
        effective = rules;
        return current();
    }

    /** The rules that {@link #replace} would put in force, or the error that it would throw. Nothing changes. */
    public synchronized RuleSet preview(Layer layer, List<RuleSpec> specs) {
        return new RuleSet(resolveAll(layers.with(layer, specs)));
    }

    /** The rules in force. The same object is returned until they change. */
    public RuleSet current() {
        RuleSet rules = snapshot;
        return rules != null ? rules : takeSnapshot();
    }

    /**
     * The rule in force that code asks for by name, which from now on counts as used.
     *
     * @throws ConfigException if there is none
     */
    public synchronized ResolvedRule use(String name) {
        ResolvedRule rule = effective.get(name);
        if (rule == null) {
            RuleSpec incomplete = layers.named(name);
            if (incomplete != null) {
                ResolvedRule.of(incomplete);
            }
            throw new ConfigException("no rule is named " + Words.quote(name) + Words.hint(name, effective.keySet()));
        }
        usedByName.putIfAbsent(name, new HashMap<>());
        return rule;
    }

    /** The same for a caller that needs more of the rule. A change that would make its check throw is refused from now on. */
    public synchronized void use(String name, Consumer<ResolvedRule> check) {
        use(name).versions().forEach(check);
        Objects.requireNonNull(usedByName.get(name)).merge(check, 1L, Long::sum);
    }

    /** Adds to the check of the rules that read HTTP requests. Throws if one that is in force fails it. */
    public synchronized void checkRequestRules(Consumer<ResolvedRule> check) {
        requestCheck = requestCheck.andThen(check);
        resolveAll(layers, canary);
    }

    /** Adds a check of every rule. Throws if one that is in force fails it. */
    public synchronized void checkEveryRule(Consumer<ResolvedRule> check) {
        everyCheck = everyCheck.andThen(check);
        resolveAll(layers, canary);
    }

    /** Takes back one {@link #use(String, Consumer)}. */
    public synchronized void release(String name, Consumer<ResolvedRule> check) {
        Objects.requireNonNull(usedByName.get(name))
                .computeIfPresent(check, (same, uses) -> uses == 1 ? null : uses - 1);
    }

    /** Says that other processes may ask for any rule in force by its name, so that none of them counts as unused. */
    public synchronized void openToCallers() {
        open = true;
    }

    /** A message for each rule of a layer that has no paths, and that no annotation or call has named so far. */
    public synchronized List<String> unused() {
        return unused(layers, layers.names());
    }

    /** What {@link #unused()} would say of these rules, were they to replace a layer. */
    public synchronized List<String> unused(Layer layer, List<RuleSpec> specs) {
        return unused(
                layers.with(layer, specs), specs.stream().map(RuleSpec::name).toList());
    }

    private List<String> unused(Layers among, List<String> names) {
        List<String> messages = new ArrayList<>();
        for (String name : names) {
            RuleSpec spec = among.named(name);
            boolean called = usedByName.containsKey(name) || (open && spec != null && RuleValidator.isComplete(spec));
            if (spec != null && !Layers.hasPaths(spec) && !declared.containsKey(name) && !called) {
                messages.add(spec.place() + ": rule " + Words.quote(name) + " limits nothing so far: it has no paths,"
                        + " and no annotation or call has used its name" + Words.hint(name, declared.keySet()));
            }
        }
        return messages;
    }

    /** Logs a warning for each {@linkplain #unused() unused} rule, once. */
    public synchronized void reportUnused() {
        List<String> unused = unused();
        reported.retainAll(new HashSet<>(unused));
        unused.stream().filter(reported::add).forEach(message -> LOG.log(Level.WARNING, message));
    }

    private synchronized RuleSet takeSnapshot() {
        RuleSet rules = snapshot;
        if (rules == null) {
            rules = new RuleSet(effective);
            snapshot = rules;
        }
        return rules;
    }

    private Map<String, ResolvedRule> resolveAll(Layers over, @Nullable Canary trial) {
        Map<String, ResolvedRule> rules = resolveAll(over);
        return trial == null ? rules : trial.split(rules, resolveAll(over.with(Layer.LIVE, trial.specs())));
    }

    private Map<String, ResolvedRule> resolveAll(Layers over) {
        Set<String> names = new LinkedHashSet<>(over.names());
        names.addAll(declared.keySet());
        Map<String, ResolvedRule> rules = new LinkedHashMap<>();
        for (String name : names) {
            RuleSpec override = over.named(name);
            List<Declaration> declarations = declared.getOrDefault(name, List.of());
            // An incomplete rule waits for the annotation that it overrides, which may be declared later.
            boolean standsAlone = override != null && (RuleValidator.isComplete(override) || Layers.hasPaths(override));
            if (standsAlone || !declarations.isEmpty()) {
                rules.put(name, resolve(name, declarations, over));
            }
        }
        for (String name : usedByName.keySet()) {
            if (!rules.containsKey(name)) {
                throw new ConfigException("rule " + Words.quote(name) + ": the application calls it by name, so it must"
                        + " keep a limit and a window; to stop enforcing it, give it mode: shadow");
            }
        }
        return rules;
    }

    private ResolvedRule resolve(String name, List<Declaration> declarations, Layers over) {
        ResolvedRule rule = null;
        for (Declaration declaration : declarations) {
            RuleSpec spec = declaration.spec();
            if (!Annotations.isReference(spec)) {
                ResolvedRule next = over.resolve(spec, name, keyIdentity);
                requireAgreement(rule == null ? next : rule, next);
                rule = next;
            }
        }
        if (rule == null) {
            if (over.named(name) == null) {
                throw declarations
                        .get(0)
                        .spec()
                        .problem(
                                Field.NAME,
                                "neither headgate.yaml nor the builder defines it; do so, or give limit and per here");
            }
            rule = over.resolve(null, name, keyIdentity);
        }
        boolean annotated = declarations.stream().anyMatch(Declaration::annotated);
        boolean placed =
                declarations.stream().anyMatch(each -> each.annotated() && !Annotations.isReference(each.spec()));
        if (!placed && rule.paths().isEmpty() && Layers.hasPaths(rule.spec())) {
            rule = ResolvedRule.of(rule.spec().with(Field.PATHS, Layers.pathsOf(rule.spec())));
        }
        everyCheck.accept(rule);
        if (annotated || !rule.paths().isEmpty()) {
            requestCheck.accept(rule);
        }
        for (Consumer<ResolvedRule> check :
                usedByName.getOrDefault(rule.name(), Map.of()).keySet()) {
            check.accept(rule);
        }
        return rule;
    }
}
