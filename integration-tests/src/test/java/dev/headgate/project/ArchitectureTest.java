package dev.headgate.project;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    /** The packages of core. Each may import only those after it. */
    private static final List<String> CORE = List.of(
            "dev.headgate",
            "dev.headgate.http",
            "dev.headgate.internal.metrics",
            "dev.headgate.fleet",
            "dev.headgate.live",
            "dev.headgate.internal.engine",
            "dev.headgate.decision",
            "dev.headgate.internal.share",
            "dev.headgate.health",
            "dev.headgate.internal.window",
            "dev.headgate.time",
            "dev.headgate.config",
            "dev.headgate.rule",
            "dev.headgate.internal.syntax");

    private static final JavaClasses CORE_CLASSES = classesOf("core");

    @Test
    void annotationsNeedOnlyTheJdk() {
        mayUse(classesOf("annotations"), List.of());
    }

    @Test
    void coreKnowsNeitherContainersNorRedisson() {
        List<String> allowed = new ArrayList<>(CORE);
        allowed.addAll(List.of(
                "com.github.benmanes.caffeine..",
                "com.google.gson..",
                "io.micrometer..",
                "jakarta.validation..",
                "org.hibernate.validator..",
                "org.snakeyaml.engine..",
                "inet.ipaddr.."));
        mayUse(CORE_CLASSES, allowed);
    }

    @ParameterizedTest
    @CsvSource({
        "redis-sync,      dev.headgate.redis.. org.redisson.. io.netty.. org.yaml.snakeyaml.error",
        "servlet-adapter, dev.headgate.servlet.. jakarta.servlet..",
        "jaxrs-adapter,   dev.headgate.jaxrs.. jakarta.ws.rs.. jakarta.servlet.. jakarta.annotation..",
        "admin,           dev.headgate.admin.. jakarta.servlet.. com.google.gson..",
        "spring-boot-starter, dev.headgate.spring.. dev.headgate.servlet jakarta.servlet.. org.springframework.. io.micrometer..",
        "server,          dev.headgate.server.. dev.headgate.admin jakarta.servlet.. org.eclipse.jetty.. io.grpc.. io.envoyproxy.. com.google.protobuf.. com.google.errorprone.. com.fasterxml.jackson.. com.github.benmanes.caffeine.. io.micrometer.. inet.ipaddr.. picocli",
        "processor,       dev.headgate.processor.. javax.annotation.processing.. javax.lang.model.. javax.tools.."
    })
    void aModuleUsesOnlyCoreAndWhatItAdapts(String module, String own) {
        mayUse(
                classesOf(module),
                Stream.concat(CORE.stream(), Stream.of(own.split(" "))).toList());
    }

    @Test
    void importsBetweenThePackagesOfCoreRunOneWay() {
        assertThat(CORE_CLASSES).extracting(JavaClass::getPackageName).isSubsetOf(CORE);
        for (int i = 1; i < CORE.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage(CORE.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(CORE.subList(0, i).toArray(String[]::new))
                    .check(CORE_CLASSES);
        }
    }

    private static void mayUse(JavaClasses module, List<String> packages) {
        // The empty name is the package of primitives.
        Stream<String> always = Stream.of("", "java..", "javax.net..", "org.jspecify..", "dev.headgate.annotations");
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(Stream.concat(always, packages.stream()).toArray(String[]::new))
                .check(module);
    }

    private static JavaClasses classesOf(String module) {
        return new ClassFileImporter().importPath(Path.of("..", module, "target", "classes"));
    }
}
