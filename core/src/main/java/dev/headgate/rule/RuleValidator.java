package dev.headgate.rule;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Scope;
import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.syntax.Durations;
import dev.headgate.internal.syntax.PathPattern;
import dev.headgate.internal.syntax.Words;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.MessageInterpolator;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.hibernate.validator.HibernateValidator;

/** Checks every rule, wherever it was written: each field's range, and then that the fields make sense together. */
final class RuleValidator {
    private static final int LONGEST_FILL_DAYS = 3000;
    // The provider is named outright, because a compiler's or a container's class loader may offer none or another.
    private static final Validator RANGES = Validation.byProvider(HibernateValidator.class)
            .providerResolver(() -> List.of(new HibernateValidator()))
            .configure()
            .ignoreXmlConfiguration()
            .externalClassLoader(RuleValidator.class.getClassLoader())
            .messageInterpolator(new Verbatim())
            .buildValidatorFactory()
            .getValidator();

    private final RuleSpec spec;
    private final Terms terms;

    private RuleValidator(RuleSpec spec) {
        this.spec = spec;
        this.terms = Terms.of(spec);
    }

    /** Checks what can be checked of a spec that another may yet complete. */
    static void checkFields(RuleSpec spec) {
        new RuleValidator(spec).ranges();
    }

    static Terms check(RuleSpec spec) {
        var validator = new RuleValidator(spec);
        validator.ranges();
        validator.completeness();
        validator.algorithm();
        validator.pace();
        validator.keys();
        validator.paths();
        return validator.terms;
    }

    static boolean isComplete(RuleSpec spec) {
        return spec.has(Field.LIMIT) && (spec.has(Field.PER) || spec.find(Field.ALGORITHM) == Algorithm.CONCURRENCY);
    }

    private void ranges() {
        RANGES.validate(terms).stream()
                .min(Comparator.comparing(RuleValidator::fieldOf))
                .ifPresent(violation -> {
                    Object value = violation.getInvalidValue();
                    String shown =
                            value instanceof Duration duration ? Durations.format(duration) : String.valueOf(value);
                    throw spec.problem(fieldOf(violation), violation.getMessage() + ", but is " + Words.quote(shown));
                });
        refuse(terms.name().endsWith(Pacing.SUFFIX), Field.NAME, "the ending " + Pacing.SUFFIX + " is kept for pace");
    }

    private static Field fieldOf(ConstraintViolation<?> violation) {
        return Words.constant(violation.getPropertyPath().iterator().next().getName(), Field.class);
    }

    private void completeness() {
        refuse(!spec.has(Field.LIMIT), Field.LIMIT, "is missing; say how many are allowed, such as 100");
        refuse(!isComplete(spec), Field.PER, "is missing; give the window, such as 1m");
    }

    private void algorithm() {
        boolean bucket = terms.algorithm() == Algorithm.TOKEN_BUCKET;
        refuse(spec.has(Field.BURST) && !bucket, Field.BURST, "needs the algorithm token-bucket");
        refuse(
                terms.limit() > 0 && terms.burst() == 0,
                Field.BURST,
                "must be at least 1; to block all, set limit to 0");
        refuse(
                terms.limit() > 0
                        && (double) terms.burst() / terms.limit() * terms.per().toMillis()
                                > Duration.ofDays(LONGEST_FILL_DAYS).toMillis(),
                Field.BURST,
                "would take more than " + LONGEST_FILL_DAYS + " days to refill");
        refuse(
                terms.limit() > 0 && terms.cost() > terms.burst(),
                Field.COST,
                terms.cost() + " is above the " + (spec.has(Field.BURST) ? "burst" : "limit") + " of " + terms.burst()
                        + ", so no request could pass");
        refuse(
                terms.algorithm() == Algorithm.CONCURRENCY && terms.count() != Count.ALL,
                Field.COUNT,
                "does not apply to concurrency, whose permits come back whatever the outcome");
        refuse(
                terms.consistency() == Consistency.EXACT && terms.scope() == Scope.NODE,
                Field.CONSISTENCY,
                "exact asks the master, but scope node shares nothing; drop one of them");
    }

    private void pace() {
        if (terms.pace().isZero()) {
            return;
        }
        refuse(
                terms.algorithm() == Algorithm.CONCURRENCY,
                Field.PACE,
                "does not apply to concurrency, which has no rate");
        refuse(
                terms.pace().compareTo(terms.per()) >= 0,
                Field.PACE,
                terms.show(Field.PACE) + " must be shorter than per, which is " + terms.show(Field.PER));
        long paced = Pacing.share(terms.limit(), terms);
        refuse(
                paced > 0 && terms.cost() > paced,
                Field.PACE,
                "allows " + paced + " in " + terms.show(Field.PACE) + ", which is below the cost of " + terms.cost());
    }

    private void keys() {
        String keyless = "names keys, but the rule has no 'by' and so has one counter for all";
        refuse(terms.by().isEmpty() && !terms.keyLimits().isEmpty(), Field.KEY_LIMITS, keyless);
        refuse(terms.by().isEmpty() && !terms.exemptKeys().isEmpty(), Field.EXEMPT_KEYS, keyless);
        int parts = terms.by().size();
        String composite = "each key needs " + parts + " parts joined by |, one for each of " + terms.by();
        refuse(terms.keyLimits().keySet().stream().anyMatch(key -> partsOf(key) < parts), Field.KEY_LIMITS, composite);
        refuse(terms.exemptKeys().stream().anyMatch(key -> partsOf(key) < parts), Field.EXEMPT_KEYS, composite);
        terms.keyLimits().keySet().forEach(key -> addressKey(key, Field.KEY_LIMITS));
        terms.exemptKeys().forEach(key -> addressKey(key, Field.EXEMPT_KEYS));
    }

    /** A range, or an address in another spelling than a request's, would silently never match. */
    private void addressKey(String key, Field field) {
        int index = terms.by().indexOf(By.IP);
        String part = index < 0 ? "" : key.split("\\|", terms.by().size())[index];
        String counted = AddressRanges.keyOf(part);
        refuse(
                counted != null && !counted.equals(part),
                field,
                Words.quote(part) + " is never a key, which is one IPv4 address or an IPv6 /64, such as " + counted
                        + "; exempt.ranges takes any address or range");
    }

    private static long partsOf(String key) {
        return key.chars().filter(c -> c == '|').count() + 1;
    }

    private void paths() {
        refuse(
                terms.paths().isEmpty() && !terms.methods().isEmpty(),
                Field.METHODS,
                "needs paths; for every path write paths: [/*]");
        for (String dimension : terms.by()) {
            if (dimension.startsWith(By.PATH)) {
                String variable = dimension.substring(By.PATH.length());
                for (String path : terms.paths()) {
                    refuse(
                            !PathPattern.parse(path).binds(variable),
                            Field.BY,
                            dimension + " needs {" + variable + "} in the path " + Words.quote(path));
                }
            }
        }
    }

    private void refuse(boolean wrong, Field field, String cause) {
        if (wrong) {
            throw spec.problem(field, cause);
        }
    }

    /** The messages are plain text, so no expression language or resource bundle is loaded. */
    private static final class Verbatim implements MessageInterpolator {
        @Override
        public String interpolate(String message, Context context) {
            return message;
        }

        @Override
        public String interpolate(String message, Context context, Locale locale) {
            return message;
        }
    }
}
