package dev.headgate.internal.syntax;

import jakarta.validation.MessageInterpolator;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.accessor.AccessorFactory;
import org.hibernate.validator.PredefinedScopeHibernateValidator;
import org.hibernate.validator.constraints.Range;
import org.hibernate.validator.constraints.time.DurationMin;

/** Holds the values of rules and settings to the constraints that are declared for them. */
public final class Constraints {
    /** Only these are loaded, which shortens start-up and lets bundle.txt leave out the others. */
    private static final Set<String> IN_USE = Stream.of(
                    DecimalMax.class,
                    DecimalMin.class,
                    DurationMin.class,
                    Max.class,
                    Min.class,
                    NotEmpty.class,
                    Pattern.class,
                    Range.class,
                    Size.class)
            .map(Class::getName)
            .collect(Collectors.toUnmodifiableSet());

    private static final Map<Class<?>, Validator> VALIDATORS = new ConcurrentHashMap<>();

    private Constraints() {}

    /** Returns the value, or throws {@link SyntaxException} if the type's property cannot take it. */
    public static <T> T check(Class<?> type, String property, T value) {
        VALIDATORS.computeIfAbsent(type, Constraints::validatorOf).validateValue(type, property, value).stream()
                .findFirst()
                .ifPresent(violation -> {
                    throw new SyntaxException(violation.getMessage() + ", but is "
                            + Words.quote(Words.show(violation.getInvalidValue())));
                });
        return value;
    }

    private static Validator validatorOf(Class<?> type) {
        // The provider is named outright, because a compiler's or a container's class loader may offer none or another.
        return Validation.byProvider(PredefinedScopeHibernateValidator.class)
                .providerResolver(() -> List.of(new PredefinedScopeHibernateValidator()))
                .configure()
                .ignoreXmlConfiguration()
                .externalClassLoader(Constraints.class.getClassLoader())
                .builtinConstraints(IN_USE)
                .initializeBeanMetaData(Set.of(type))
                .accessorFactory(AccessorFactory.reflection())
                .messageInterpolator(new Verbatim())
                .buildValidatorFactory()
                .getValidator();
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
