package dev.headgate.internal.config;

import dev.headgate.rule.ConfigException;
import java.util.List;
import java.util.function.Supplier;

/** A YAML value and its place. Scalars stay text: the field that they are given for decides what they mean. */
sealed interface Element {
    String place();

    default ConfigException problem(String field, String cause) {
        return new ConfigException(place() + ": " + field + ": " + cause);
    }

    /** Puts this place in front of whatever the reader finds wrong. */
    default <T> T placed(Supplier<T> reader) {
        return Checks.field(place(), reader);
    }

    /** Empty where YAML has no value or null. */
    record Scalar(String place, String text) implements Element {}

    record Sequence(String place, List<Element> items) implements Element {}

    record Mapping(String place, List<Member> entries) implements Element {}

    /** A key and its value; a merged entry came in through {@code <<} and yields to the mapping's own. */
    record Member(Scalar key, Element value, boolean merged) {}
}
