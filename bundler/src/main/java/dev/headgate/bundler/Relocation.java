package dev.headgate.bundler;

import dev.headgate.bundler.Recipe.Verb;
import java.util.LinkedHashMap;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.Remapper;

/** The private names of the libraries' classes, files and system properties. */
final class Relocation extends Remapper {
    private final Map<String, String> packages = new LinkedHashMap<>();
    private final Map<String, String> replaced;
    private final boolean strings;

    /** Only a library's strings are renamed. The module's own mean what they say. */
    Relocation(Recipe recipe, boolean strings) {
        super(Opcodes.ASM9);
        String home = recipe.words(Verb.INTO).get(0);
        recipe.pairs(Verb.BUNDLE).forEach((from, to) -> packages.put(from, home + "/" + to));
        recipe.words(Verb.HIDE).forEach(from -> packages.put(from, home + "/absent/" + from));
        this.replaced = recipe.pairs(Verb.REPLACE);
        this.strings = strings;
    }

    @Override
    public String map(String name) {
        return replaced.getOrDefault(name, rename(name, '/'));
    }

    @Override
    public Object mapValue(Object value) {
        if (strings && value instanceof String text) {
            // The path of a resource may start with a slash, and a YAML tag has a colon before its class.
            int start = text.startsWith("/") ? 1 : text.startsWith("tag:") ? text.lastIndexOf(':') + 1 : 0;
            return text.substring(0, start) + rename(rename(text.substring(start), '/'), '.');
        }
        return super.mapValue(value);
    }

    private String rename(String name, char separator) {
        for (var entry : packages.entrySet()) {
            String from = entry.getKey().replace('/', separator);
            if (name.startsWith(from + separator) || (name.equals(from) && from.indexOf(separator) > 0)) {
                return entry.getValue().replace('/', separator) + name.substring(from.length());
            }
        }
        return name;
    }
}
