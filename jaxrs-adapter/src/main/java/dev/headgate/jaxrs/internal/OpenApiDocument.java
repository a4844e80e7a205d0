package dev.headgate.jaxrs.internal;

import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;

/** A document of MicroProfile OpenAPI. Its operations do not tell their methods, so they are found by verb and path. */
public final class OpenApiDocument implements Rendezvous.RootListener {
    /** By path and verb, as the filter saw them: WildFly goes on to put the context path in front. */
    private final Map<String, Map<String, Operation>> operations = new HashMap<>();

    public OpenApiDocument(OpenAPI model) {
        if (model.getPaths() != null && model.getPaths().getPathItems() != null) {
            model.getPaths().getPathItems().forEach((path, item) -> {
                Map<String, Operation> verbs =
                        operations.computeIfAbsent(PathMapping.normalize(path), absent -> new HashMap<>());
                item.getOperations().forEach((verb, operation) -> verbs.put(verb.name(), operation));
            });
        }
    }

    /** For a runtime that has all of its resources under one path, but does not tell which. */
    public void describeAll(Resources resources) {
        List<PathMapping> mappings = resources
                .roots()
                .flatMap(root -> PathMapping.of(resources, root))
                .toList();
        Stream<String> bases = mappings.stream()
                .map(PathMapping::path)
                .flatMap(own -> operations.keySet().stream()
                        .filter(path -> path.endsWith(own))
                        .map(path -> path.substring(0, path.length() - own.length())));
        describe(resources, mappings, bases.distinct().sorted());
    }

    @Override
    public void found(Resources resources, String base, Class<?> root) {
        try {
            // SmallRye leaves out the application's path if it is told to, or finds several Application classes.
            describe(resources, PathMapping.of(resources, root).toList(), Stream.of(PathMapping.normalize(base), ""));
        } catch (RuntimeException | LinkageError e) {
            // The application may be starting, and can do without.
            System.getLogger(OpenApiDocument.class.getName())
                    .log(Level.WARNING, "The OpenAPI document does not show the limits of " + root.getName(), e);
        }
    }

    /** Takes the first of the bases under which most of the mappings are listed. */
    private void describe(Resources resources, List<PathMapping> mappings, Stream<String> bases) {
        String best = bases.max(Comparator.comparingLong(base -> mappings.stream()
                        .flatMap(mapping -> find(base, mapping))
                        .count()))
                .orElse("");
        for (PathMapping mapping : mappings) {
            find(best, mapping)
                    .forEach(found ->
                            resources.limiter().describe(mapping.endpoints(), new MicroProfileOperation(found)));
        }
    }

    private Stream<Operation> find(String base, PathMapping mapping) {
        return Stream.ofNullable(
                operations.getOrDefault(base + mapping.path(), Map.of()).get(mapping.verb()));
    }
}
