package dev.headgate.internal.syntax;

import jakarta.validation.MessageInterpolator;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import java.util.List;
import java.util.Locale;
import org.hibernate.validator.HibernateValidator;

/** Holds the values of rules and settings to the constraints that are declared for them. */
public final class Constraints {
    // The provider is named outright, because a compiler's or a container's class loader may offer none or another.
    private static final Validator VALIDATOR = Validation.byProvider(HibernateValidator.class)
            .providerResolver(() -> List.of(new HibernateValidator()))
            .configure()
            .ignoreXmlConfiguration()
            .externalClassLoader(Constraints.class.getClassLoader())
            .messageInterpolator(new Verbatim())
            .buildValidatorFactory()
            .getValidator();

    private Constraints() {}

    /** Returns the value, or throws {@link SyntaxException} if the type's property cannot take it. */
    public static <T> T check(Class<?> type, String property, T value) {
        VALIDATOR.validateValue(type, property, value).stream().findFirst().ifPresent(violation -> {
            throw new SyntaxException(
                    violation.getMessage() + ", but is " + Words.quote(Words.show(violation.getInvalidValue())));
        });
        return value;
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
