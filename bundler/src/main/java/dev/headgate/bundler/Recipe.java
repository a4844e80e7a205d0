package dev.headgate.bundler;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A module's {@code bundle.txt}. A line is a verb and its words. In a pattern, {@code *} stays within a package and
 * {@code **} does not. Names are kept here as class files spell them, with slashes.
 */
final class Recipe {
    enum Verb {
        /** The package under which all libraries go. */
        INTO,
        /** A package to bundle, and its new name there. */
        BUNDLE,
        /** Packages that a library uses if it finds them. They are renamed too, so it never finds the host's. */
        HIDE,
        /** A library's class, and the module's class that stands in for it. */
        REPLACE,
        /** Patterns of classes that are made by name. */
        CONSTRUCT,
        /** Patterns of classes whose methods are called by name. */
        KEEP,
        /** Patterns of methods, as {@code Class#method}, to empty. One that must give something throws. */
        CUT,
        /** Patterns of classes to leave out, though a branch that is never taken names them. */
        DROP,
        /** Files to take from the libraries. They take no other. */
        RESOURCE,
        /** A class of the module that is linked to the application's copy of the libraries. See {@link Twins}. */
        HOSTED
    }

    private final Map<Verb, List<String>> words = new EnumMap<>(Verb.class);

    Recipe(List<String> lines) {
        for (String line : lines) {
            if (!line.isBlank() && !line.startsWith("#")) {
                List<String> parts = List.of(line.strip().split("\\s+"));
                Verb verb = Verb.valueOf(parts.get(0).toUpperCase(Locale.ROOT));
                parts.stream()
                        .skip(1)
                        .map(word -> verb == Verb.RESOURCE ? word : word.replace('.', '/'))
                        .forEach(words.computeIfAbsent(verb, none -> new ArrayList<>())::add);
            }
        }
    }

    List<String> words(Verb verb) {
        return words.getOrDefault(verb, List.of());
    }

    Map<String, String> pairs(Verb verb) {
        List<String> all = words(verb);
        Map<String, String> pairs = new LinkedHashMap<>();
        for (int i = 0; i < all.size(); i += 2) {
            pairs.put(all.get(i), all.get(i + 1));
        }
        return pairs;
    }

    Predicate<String> matcher(Verb verb) {
        return Pattern.compile(words(verb).stream().map(Recipe::regex).collect(Collectors.joining("|")))
                .asMatchPredicate();
    }

    static String regex(String pattern) {
        return pattern.replace("$", "\\$").replace("**", ".+").replace("*", "[^/]*");
    }
}
