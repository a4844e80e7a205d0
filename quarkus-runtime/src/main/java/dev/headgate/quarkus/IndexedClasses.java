package dev.headgate.quarkus;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.internal.http.Inheritance;
import dev.headgate.jaxrs.internal.Resources;
import dev.headgate.rule.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** The concrete classes that the build found with {@code @Path} or {@code @RateLimit}, inherited or not. */
public final class IndexedClasses {
    /** The resource that names them, one on each line. */
    public static final String LIST = "META-INF/headgate-classes.list";

    private IndexedClasses() {}

    /** Declares the rules of resources, and refuses an annotation on anything else. */
    static void check(Resources resources) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        try (InputStream list = Objects.requireNonNull(loader.getResourceAsStream(LIST), LIST)) {
            for (String name : new String(list.readAllBytes(), UTF_8).lines().toList()) {
                check(resources, Class.forName(name, false, loader));
            }
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("Cannot read the classes of " + LIST, e);
        }
    }

    private static void check(Resources resources, Class<?> type) {
        if (Resources.isResource(type)) {
            resources.check(type);
        } else if (Inheritance.isLimited(type)) {
            throw new ConfigException(type.getName() + ": @RateLimit cannot be enforced here, because the class is no "
                    + "Jakarta REST resource. Put it on a resource, or inject Headgate and call tryAcquire.");
        }
    }
}
