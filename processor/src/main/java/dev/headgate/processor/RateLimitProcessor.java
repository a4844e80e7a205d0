package dev.headgate.processor;

import dev.headgate.annotations.RateLimit;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.rule.ConfigException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic.Kind;

/**
 * Runs start-up's validation on each {@link RateLimit} while compiling. Whether a dimension, a cost function or a
 * fallback is defined depends on configuration, and is still checked at start-up.
 */
public final class RateLimitProcessor extends AbstractProcessor {
    private static final String SINGLE = RateLimit.class.getCanonicalName();
    private static final String REPEATED = RateLimit.List.class.getCanonicalName();

    private record Declared(ResolvedRule rule, Element element) {}

    private final Map<String, Declared> byName = new HashMap<>();

    @Override
    public Set<String> getSupportedAnnotationTypes() {
        return Set.of(SINGLE, REPEATED);
    }

    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        for (Element element : round.getElementsAnnotatedWithAny(Set.of(RateLimit.class, RateLimit.List.class))) {
            if (!isKotlinCopy(element)) {
                mirrors(element).forEach(mirror -> check(element, mirror));
            }
        }
        return false;
    }

    /** Kotlin repeats an interface's methods, with their annotations, as static ones of a nested class. */
    private static boolean isKotlinCopy(Element element) {
        Element type = typeOf(element);
        return type.getSimpleName().contentEquals("DefaultImpls")
                && Objects.requireNonNull(type.getEnclosingElement()).getAnnotationMirrors().stream()
                        .anyMatch(
                                mirror -> mirror.getAnnotationType().toString().equals("kotlin.Metadata"));
    }

    private void check(Element element, AnnotationMirror mirror) {
        try {
            requireEnforceable(element);
            RateLimit annotation = Mirrors.read(mirror, RateLimit.class);
            ResolvedRule rule = annotation == null ? null : LayeredRules.check(annotation, endpoint(element));
            if (rule != null) {
                compare(new Declared(rule, element), mirror);
            }
        } catch (ConfigException e) {
            report(Kind.ERROR, e, element, mirror);
        }
    }

    private static void requireEnforceable(Element element) {
        if (element.getKind() == ElementKind.ANNOTATION_TYPE) {
            throw new ConfigException("@RateLimit on " + endpoint(element) + " would do nothing: it is not looked for"
                    + " on other annotations. To reuse a rule, define it in headgate.yaml and refer to it by name");
        }
        Set<Modifier> modifiers = element.getModifiers();
        if (element.getKind() == ElementKind.METHOD
                && (modifiers.contains(Modifier.PRIVATE) || modifiers.contains(Modifier.STATIC))) {
            throw new ConfigException("@RateLimit on " + endpoint(element) + " would do nothing: a private or static"
                    + " method serves no request. Move it, or call Headgate.tryAcquire");
        }
    }

    private void compare(Declared declared, AnnotationMirror mirror) {
        Declared first = byName.computeIfAbsent(declared.rule().name(), name -> declared);
        try {
            LayeredRules.requireAgreement(first.rule(), declared.rule());
        } catch (ConfigException e) {
            // Two classes that are compiled together need not be deployed together.
            boolean certain = typeOf(first.element()).equals(typeOf(declared.element()));
            report(certain ? Kind.ERROR : Kind.WARNING, e, declared.element(), mirror);
        }
    }

    private void report(Kind kind, ConfigException problem, Element element, AnnotationMirror mirror) {
        processingEnv.getMessager().printMessage(kind, problem.getMessage(), element, mirror);
    }

    /** The element's annotations, with repeated ones taken out of their container. */
    private static List<AnnotationMirror> mirrors(Element element) {
        List<AnnotationMirror> mirrors = new ArrayList<>();
        for (AnnotationMirror mirror : element.getAnnotationMirrors()) {
            var type = (TypeElement) mirror.getAnnotationType().asElement();
            if (type.getQualifiedName().contentEquals(SINGLE)) {
                mirrors.add(mirror);
            } else if (type.getQualifiedName().contentEquals(REPEATED)) {
                for (AnnotationValue value : mirror.getElementValues().values()) {
                    for (Object item : (List<?>) value.getValue()) {
                        mirrors.add((AnnotationMirror) ((AnnotationValue) item).getValue());
                    }
                }
            }
        }
        return mirrors;
    }

    private static Element typeOf(Element element) {
        return element instanceof TypeElement ? element : Objects.requireNonNull(element.getEnclosingElement());
    }

    private static String endpoint(Element element) {
        return element instanceof TypeElement ? element.toString() : typeOf(element) + "." + element;
    }
}
