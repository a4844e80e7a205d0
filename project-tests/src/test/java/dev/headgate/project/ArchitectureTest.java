package dev.headgate.project;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    /** The layers of core. Each may import only those after it. An API package and its twin under internal are one. */
    private static final List<String> LAYERS = List.of(
            "",
            ".http",
            ".metrics",
            ".monitoring",
            ".fleet",
            ".live",
            ".engine",
            ".decision",
            ".share",
            ".usage",
            ".health",
            ".config",
            ".rule",
            ".window",
            ".capacity",
            ".time",
            ".syntax");

    private static final List<String> PUBLISHED = List.of(
            "annotations",
            "core",
            "redis-sync",
            "servlet-adapter",
            "jaxrs-adapter",
            "quarkus-runtime",
            "quarkus-deployment",
            "spring-boot-starter",
            "processor",
            "admin",
            "server");
    private static final ModuleDescriptor DESCRIPTOR = ModuleFinder.of(Path.of("../core/target/classes"))
            .findAll()
            .iterator()
            .next()
            .descriptor();
    private static final JavaClasses CORE_CLASSES = classesOf("core");

    @Test
    void annotationsNeedOnlyTheJdk() {
        mayUse(classesOf("annotations"), List.of());
    }

    @Test
    void coreKnowsNeitherContainersNorRedisson() {
        List<String> allowed = new ArrayList<>(packagesOf(LAYERS));
        allowed.addAll(List.of(
                "com.github.benmanes.caffeine..",
                "com.google.gson..",
                "io.micrometer..",
                "jakarta.validation..",
                "org.hibernate..",
                "org.snakeyaml.engine..",
                "inet.ipaddr.."));
        mayUse(CORE_CLASSES, allowed);
    }

    @ParameterizedTest
    @CsvSource({
        "redis-sync,      dev.headgate.redis.. org.redisson.. io.netty.. org.yaml.snakeyaml.error org.slf4j..",
        "servlet-adapter, dev.headgate.servlet.. jakarta.servlet.. jakarta.enterprise..",
        "jaxrs-adapter,   dev.headgate.jaxrs.. jakarta.ws.rs.. jakarta.servlet.. jakarta.annotation.. jakarta.enterprise.. org.eclipse.microprofile..",
        "admin,           dev.headgate.admin.. jakarta.servlet.. com.google.gson..",
        "spring-boot-starter, dev.headgate.spring.. dev.headgate.servlet jakarta.servlet.. org.springframework.. io.micrometer.. org.springdoc.. io.swagger..",
        "server,          dev.headgate.server.. dev.headgate.admin jakarta.servlet.. org.eclipse.jetty.. io.grpc.. io.envoyproxy.. com.google.protobuf.. com.google.errorprone.. com.fasterxml.jackson.. com.github.benmanes.caffeine.. io.micrometer.. inet.ipaddr.. org.snakeyaml.engine.. picocli",
        "processor,       dev.headgate.processor.. javax.annotation.processing.. javax.lang.model.. javax.tools.."
    })
    void aModuleUsesOnlyWhatCoreExportsToItAndWhatItAdapts(String module, String own) {
        String name = own.substring(0, own.indexOf(".."));
        Stream<String> exported = DESCRIPTOR.exports().stream()
                .filter(export -> !export.isQualified() || export.targets().contains(name))
                .map(ModuleDescriptor.Exports::source);
        mayUse(
                classesOf(module),
                Stream.concat(exported, Stream.of(own.split(" "))).toList());
    }

    @Test
    void importsBetweenThePackagesOfCoreRunOneWay() {
        assertThat(CORE_CLASSES).extracting(JavaClass::getPackageName).isSubsetOf(packagesOf(LAYERS));
        for (int i = 1; i < LAYERS.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packagesOf(LAYERS.subList(i, i + 1)).toArray(String[]::new))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packagesOf(LAYERS.subList(0, i)).toArray(String[]::new))
                    .check(CORE_CLASSES);
        }
    }

    @Test
    void coreExportsFewTypesAndNothingInternal() {
        assertThat(exportedTypes().filter(JavaClass::isTopLevelClass))
                .hasSizeLessThanOrEqualTo(40)
                .noneMatch(type -> type.getName().contains(".internal."));
    }

    @Test
    void noExportedSignatureNamesATypeThatIsNotExported() {
        assertThat(exportedTypes().map(JavaClass::reflect).flatMap(ArchitectureTest::signatures))
                .noneMatch(signature -> signature.contains(".internal."));
    }

    @Test
    void noTwoInternalTypesHaveOneName() {
        Set<String> api = exportedTypes().map(JavaClass::getName).collect(Collectors.toSet());
        Map<String, List<String>> byName = PUBLISHED.stream()
                .filter(module -> !module.equals("annotations"))
                .flatMap(module -> classesOf(module).stream())
                .filter(type ->
                        !type.isAnonymousClass() && !type.getSimpleName().contains("-"))
                .collect(Collectors.groupingBy(
                        JavaClass::getSimpleName, Collectors.mapping(JavaClass::getName, Collectors.toList())));

        assertThat(byName.values())
                .filteredOn(types -> types.size() > 1 && !api.containsAll(types))
                .isEmpty();
    }

    private static Stream<JavaClass> exportedTypes() {
        List<String> packages = DESCRIPTOR.exports().stream()
                .filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .toList();
        return CORE_CLASSES.stream()
                .filter(type -> packages.contains(type.getPackageName())
                        && type.getModifiers().contains(JavaModifier.PUBLIC));
    }

    private static Stream<String> signatures(Class<?> type) {
        Stream<String> members = Stream.of(
                        Stream.of(type.getDeclaredMethods()).map(Method::toGenericString),
                        Stream.of(type.getDeclaredConstructors()).map(Constructor::toGenericString),
                        Stream.of(type.getDeclaredFields()).map(java.lang.reflect.Field::toGenericString))
                .flatMap(some -> some)
                .filter(member -> member.matches("(public|protected) .*"));
        return Stream.concat(
                members, Stream.of(type.getGenericSuperclass() + " " + Arrays.toString(type.getGenericInterfaces())));
    }

    private static List<String> packagesOf(List<String> layers) {
        return layers.stream()
                .flatMap(layer -> Stream.of("dev.headgate" + layer, "dev.headgate.internal" + layer))
                .toList();
    }

    private static void mayUse(JavaClasses module, List<String> packages) {
        // The empty name is the package of primitives.
        Stream<String> always = Stream.of(
                "", "java..", "javax.net..", "javax.management", "org.jspecify..", "dev.headgate.annotations");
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
